// An act of the director's that asks for its terms first, and for a reason to record.

import { workIn } from "../club/members/dialog.js";
import { command } from "../lib/api.js";
import { notice } from "../lib/dialogs.js";
import { reasonField } from "../lib/forms.js";

/**
 * `request` and `done` are given the form's fields, and make the call's own and a word for afterwards. Resolves
 * to the answer, or to null if the director goes back. A refusal is shown in the form.
 */
export function direct(tournamentId, method, { title, verb, content, request = (fields) => fields, done }) {
  return workIn(title, {
    draw: () => [content, reasonField()],
    verb: () => verb,
    act: async ({ reason, ...fields }) => {
      const answer = await command(method, { tournamentId, reason, ...request(fields) });
      for (const text of [done?.(fields), ...(answer.warnings ?? [])]) if (text) notice(text);
      return answer;
    },
  });
}
