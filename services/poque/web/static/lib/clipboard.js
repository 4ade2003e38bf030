// Copying text for the viewer.
import { notice } from "./dialogs.js";

/** `what` begins the notice, as "The link is" does. `otherwise` says what to do if the browser refuses. */
export async function copyAndSay(text, what, otherwise = "Select it, and copy it yourself.") {
  notice((await copy(text)) ? `${what} copied.` : `This browser will not copy. ${otherwise}`);
}

/** Whether it worked. On plain HTTP a browser has only the old way. */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const focused = document.activeElement;
    const area = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
    area.className = "unseen";
    focused.after(area);
    area.select();
    const isCopied = document.execCommand("copy");
    area.remove();
    focused.focus();
    return isCopied;
  }
}
