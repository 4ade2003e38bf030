// Files to and from the viewer's device.

import { Refusal } from "./api.js";
import { figure } from "./words.js";

const SAVING_MS = 60_000;
const MOST_NAME = 60;

/** Any system can keep a file of this name. `what` follows the title, which may be cut short. */
export function fileName(title, what, ending) {
  const words = [...title.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")].slice(0, MOST_NAME).join("");
  return `${`${words}-${what}`.replace(/-+/g, "-").replace(/^-|-$/g, "") || "untitled"}.${ending}`;
}

export function save(name, content, type = "text/plain") {
  const href = URL.createObjectURL(new Blob([content].flat(), { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

/** A chosen file as JSON carries bytes. It is the server that reads it as text. */
export async function bytesOf(file, mostBytes) {
  if (file.size > mostBytes) {
    const message = `${file.name} has ${figure(file.size)} bytes, and the most is ${figure(mostBytes)}.`;
    throw new Refusal("resource_exhausted", "MESSAGE_TOO_LARGE", message);
  }
  const content = await file.arrayBuffer().catch(() => {
    const message = "That file cannot be read. If it is a folder, choose a file in it.";
    throw new Refusal("invalid_argument", "UNREADABLE_FILE", message);
  });
  const bytes = new Uint8Array(content);
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
