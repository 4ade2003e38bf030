// Files to and from the viewer's device.

import { Refusal } from "./api.js";
import { figure } from "./words.js";

const SAVING_MS = 60_000;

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
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
