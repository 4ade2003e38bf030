// Files that the platform writes, saved to the organiser's device.

import { call } from "../../lib/api.js";
import { attempt, notice } from "../../lib/dialogs.js";
import { fileName, save } from "../../lib/files.js";
import { counted } from "../../lib/words.js";

const WRITING_MS = 45_000;

/** `kind` and `id` are those of ExportFile, and `title` begins the file's name. */
export async function saveFile(kind, id, title, options = {}) {
  const file = await attempt(
    call("BooksService/ExportFile", { kind, id, ...options }, { patienceMs: WRITING_MS }),
  );
  if (!file) return;
  const isJson = kind.endsWith("-json");
  const name = fileName(title, kind.replace(/-json$/, ""), isJson ? "json" : "csv");
  save(name, file.text, isJson ? "application/json" : "text/csv");
  notice(`${counted(file.rows, "row")} saved in ${name}`);
}
