// Importing a roster. The platform reads it, and nothing changes until the director has seen how.

import { call, Refusal } from "../../lib/api.js";
import { notice } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { bytesOf } from "../../lib/files.js";
import { choice, field, paragraph, tick } from "../../lib/forms.js";
import { to } from "../../lib/links.js";
import { counted, figure } from "../../lib/words.js";
import { showInClub } from "../frame.js";
import { PATIENT } from "./issuing.js";
import { Reading } from "./reading.js";
import { whileIssuing } from "./unsent.js";

const MOST_BYTES = 2 * 1024 * 1024;
const ENCODINGS = [
  ["", "Work it out"],
  ["utf-8", "Unicode (UTF-8)"],
  ["utf-16-le", "Unicode (UTF-16)"],
  ["windows-1252", "Western (Windows)"],
  ["mac-roman", "Western (Mac)"],
  ["windows-1250", "Central European"],
  ["windows-1257", "Baltic"],
  ["windows-1254", "Turkish"],
  ["windows-1251", "Cyrillic"],
  ["windows-1253", "Greek"],
  ["windows-1255", "Hebrew"],
  ["windows-1256", "Arabic"],
  ["cp874", "Thai"],
  ["cp932", "Japanese"],
  ["cp949", "Korean"],
  ["gb18030", "Chinese (simplified)"],
  ["cp950", "Chinese (traditional)"],
];
const HOW_TO_PASTE = "One a line, or columns from a spreadsheet with their headings, such as Name and Email.";
const LOST_ANSWER = "If its new members now show as unchanged, they were made: give them new links.";

const blank = (directorId) => ({
  directorId,
  upload: null,
  pasted: "",
  sheet: "",
  encoding: "",
  answers: new Map(),
});
// It outlasts a visit to another page.
let draft = blank();

export function importPage({ show, signal, account: director }) {
  if (draft.directorId !== director.id) draft = blank(director.id);
  let [reading, problem, busy, isImporting, latest] = [null, "", "", false, 0];

  /** Whatever was read, or is being read, is no longer what the form holds. */
  function change(fields) {
    Object.assign(draft, fields);
    [reading, problem, busy] = [null, "", ""];
    latest++;
    paint();
  }

  async function read(file) {
    change(file ? { upload: null, sheet: "", encoding: "" } : {});
    const mine = latest;
    busy = "Reading…";
    paint();
    try {
      if (file) {
        const upload = { file: await bytesOf(file, MOST_BYTES), fileName: file.name };
        if (mine === latest) draft.upload = upload;
      }
      const preview = await call("RosterService/PreviewRoster", await request(), { signal, ...PATIENT });
      if (mine === latest) reading = new Reading(preview, draft.answers);
    } catch (error) {
      if (mine === latest) problem = problemWords(error);
    }
    if (mine !== latest) return;
    busy = "";
    paint();
    document.getElementById("reading")?.focus();
  }

  async function run() {
    if (isImporting) return;
    const progress = (words) => {
      busy = words;
      paint();
    };
    [isImporting, problem] = [true, ""];
    try {
      notice(await whileIssuing(() => reading.run(director, draft, progress)));
      draft = blank(director.id);
      if (!signal.aborted) location.hash = to.club.members;
    } catch (error) {
      // Some of it may have been done, so the list is compared again.
      const stopped = `The import stopped. ${problemWords(error)} ${error.mayPass ? LOST_ANSWER : ""}`;
      if (signal.aborted) return notice(stopped);
      isImporting = false;
      await read();
      problem = stopped;
      paint();
    }
  }

  function form() {
    const { upload, pasted, sheet, encoding, areBots } = draft;
    const onsubmit = (event) => {
      event.preventDefault();
      read();
    };
    const chosen = ({ target }) => {
      const [file] = target.files;
      if (file) read(file);
      // So that the same file can be chosen again, once it has been mended.
      target.value = "";
    };
    const ondragover = (event) => {
      if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    };
    const ondrop = (event) => {
      const [file] = event.dataTransfer.files;
      if (file) event.preventDefault();
      if (file && !isImporting) read(file);
    };
    const onchange = ({ target }) => {
      draft.encoding = target.value;
      read();
    };
    const choose = ({ target }) => target.form.elements.roster.click();
    const paste = ({ target }) => change({ pasted: target.value, upload: null });
    return h(
      "form",
      { onsubmit, ondragover, ondrop },
      h(
        "fieldset.spaced",
        { disabled: isImporting },
        h(
          "div.row.roster-file",
          h("input", {
            type: "file",
            name: "roster",
            hidden: true,
            "aria-label": "Roster file",
            onchange: chosen,
          }),
          h("button", { type: "button", onclick: choose }, "Choose a file"),
          upload ? h("bdi.typed", upload.fileName) : h("span.quiet", "CSV, text or xlsx, of up to 2 MB."),
        ),
        upload &&
          h(
            "div.fields",
            choice("Encoding", { name: "encoding", value: encoding, onchange }, ENCODINGS),
            field(
              "Sheet",
              {
                name: "sheet",
                value: sheet,
                maxlength: 200,
                oninput: ({ target }) => change({ sheet: target.value }),
              },
              { hint: "For a workbook with several lists." },
            ),
          ),
        paragraph(
          "Or paste names",
          { name: "pasted", rows: upload ? 2 : 6, value: pasted, spellcheck: "false", oninput: paste },
          { hint: upload ? "The file is read, and not this, until you type here." : HOW_TO_PASTE },
        ),
        tick("They are all bots", {
          checked: Boolean(areBots),
          onchange: (event) => (draft.areBots = event.target.checked),
        }),
        h("button", { class: !reading && "brass", disabled: !upload && !pasted.trim() }, "Read the list"),
      ),
    );
  }

  function lastStep() {
    const { fresh, changed, contested } = reading;
    if (!fresh.length && !changed.length)
      return h("p", "There is nothing to import: everyone in it is a member.");
    const parts = [
      fresh.length && `add ${counted(fresh.length, "member")}`,
      changed.length && `change ${figure(changed.length)}`,
    ];
    const words = `Import: ${parts.filter(Boolean).join(" and ")}`;
    return h(
      "div.row.end.last-step",
      contested.size > 0 &&
        h("p.problem", "Two lines are taken for one member. Change one of those answers."),
      h("span", { role: "status" }, isImporting && busy),
      h("button.brass", { guard: words, disabled: isImporting || contested.size > 0, onclick: run }, words),
    );
  }

  function paint() {
    showInClub(
      show,
      "members",
      "Import a roster",
      h(
        "p",
        "You see how the list was read before anything changes. Importing the same list again does no harm.",
      ),
      form(),
      h("p.quiet", { role: "status" }, !isImporting && busy),
      problem && h("p.problem.typed", { role: "alert" }, problem),
      reading && h("fieldset.spaced", { disabled: isImporting }, reading.draw(paint), lastStep()),
    );
  }

  paint();
}

async function request() {
  const { upload, pasted, sheet, encoding } = draft;
  if (upload) return { ...upload, sheet: sheet.trim(), encoding };
  const fileName = "The pasted list";
  return { file: await bytesOf(new File([pasted], fileName), MOST_BYTES), fileName, encoding: "utf-8" };
}

/** The reader's messages name the command line's options, which are fields here. */
function problemWords(error) {
  if (!(error instanceof Refusal)) throw error;
  return error.message.replace("--encoding", "the field “Encoding”").replace("--sheet", "the field “Sheet”");
}
