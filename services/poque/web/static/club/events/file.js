// Tournament files, to and from the organiser's device. The server reads and writes them.

import { call } from "../../lib/api.js";
import { attempt, tell } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { bytesOf, fileName, save } from "../../lib/files.js";

const MOST_BYTES = 2 ** 20;

/** `opened` is given the file's draft, and sentences on what that lacks. */
export function openFileButton(opened) {
  const onchange = async ({ target }) => {
    const [file] = target.files;
    const answer = file && (await attempt(read(file)));
    // So that the same file can be chosen again once it is mended.
    target.value = "";
    if (!answer) return;
    if (!answer.mistakes.length) return opened(answer.draft, answer.omissions);
    await tell("This file has mistakes", sentences(answer.mistakes));
  };
  return h("label.button.small.opener", "Open a file", h("input.unseen", { type: "file", onchange }));
}

export async function saveFile(settings) {
  const { text } = await call("CheckService/WriteTournamentFile", { settings });
  save(fileName(settings.name.toLowerCase(), "", "toml"), text, "application/toml");
}

export function sentences(lines) {
  return h(
    "ul.cautions",
    lines.map((line) => h("li", line)),
  );
}

async function read(file) {
  const content = await bytesOf(file, MOST_BYTES);
  return call("CheckService/ReadTournamentFile", { content, fileName: file.name });
}
