// An act of the director's that asks for its terms first, and for a reason to record.

import { sender } from "../lib/api.js";
import { notice, workIn } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { reasonField } from "../lib/forms.js";
import { nameWords } from "../lib/lists.js";

/**
 * `subject` is `{tournamentId}` or `{seriesId}`. `request` and `done` are given the form's fields, and make the
 * call's own and a word for afterwards. Resolves to the answer, or to null if the director goes back.
 */
export function direct(subject, method, { title, verb, content, request = (fields) => fields, done }) {
  const send = sender();
  return workIn(title, {
    draw: () => [content, reasonField()],
    verb: () => verb,
    act: async ({ reason, ...fields }) => {
      const answer = await send(method, { ...subject, reason, ...request(fields) });
      for (const text of [done?.(fields), ...(answer.warnings ?? [])]) if (text) notice(text);
      return answer;
    },
  });
}

/** A button for an act on one entry. `changed` is called when its dialog has closed. */
export function entryButton(entry, verb, method, terms, changed) {
  const onclick = () =>
    direct({ tournamentId: entry.tournamentId }, method, {
      title: `${verb} ${nameWords(entry)}?`,
      verb,
      content: h("p", terms),
      request: () => ({ entry: entry.number }),
    }).then(changed);
  return h("button.small", { guard: `${verb} ${entry.number}`, onclick }, verb);
}
