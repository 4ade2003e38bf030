// The editor at work: the form, its live preview, and saving.

import { Refusal } from "../../lib/api.js";
import { ask, notice, tell } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { field, reasonField } from "../../lib/forms.js";
import { to } from "../../lib/links.js";
import { counted } from "../../lib/words.js";
import { showInClub } from "../frame.js";
import { Checker } from "./checker.js";
import { fingerprint } from "./draft.js";
import { openFileButton, saveFile, sentences } from "./file.js";
import { Form } from "./form.js";
import { gistOf, previewOf } from "./preview.js";

/** Shows `work` until `close` is called. `opened` is given an uploaded draft, and `discard` gives it all up. */
export function sitDown({ show, signal }, job, work, { given, shelf, opened, discard }) {
  let [entrants, entrantsError, isBusy, isClosed] = ["", "", false, false];
  const keep = () => !isClosed && shelf.keep(work);
  const changed = () => {
    work.isTouched = true;
    keep();
    checker.soon();
    paint();
  };
  const form = Object.assign(new Form(work, { ...given, kinds: job.kinds, changed, paint }), { keep });
  const checker = new Checker({ signal, paint, heard, request });

  const begun = () => form.amendable.length > 0 && job.level;

  function request() {
    const draft = { ...form.draft, ...(begun() && job.pinned) };
    return { draft, entrants: Number(entrants), tournamentId: job.tournamentId };
  }

  function heard(answer) {
    form.hear(answer);
    entrantsError = answer.errors.find((error) => error.field === "entrants")?.message;
    if (answer.preview && !form.hasErrors) form.outlook = answer;
  }

  /** A handler that gives `use` the settings if all is well with them, and else leads to the first problem. */
  const withSettings = (use) => async () => {
    if (isBusy) return;
    isBusy = true;
    if (entrantsError) entrants = "";
    paint();
    try {
      const answer = await checker.now();
      if (checker.trouble) notice(checker.trouble);
      if (answer?.settings && !form.hasErrors) await use(answer.settings);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.mayPass) notice(error.message);
      else form.refused(error);
    }
    isBusy = false;
    paint();
    if (form.hasErrors && !signal.aborted) form.goTo(form.problems[0]);
  };

  async function save(settings) {
    if (job.reload && fingerprint(await job.reload()) !== work.base) {
      const words = "It has been changed since you began here. Saving replaces that with what this form has.";
      if (!(await ask("Save over the other change?", "Save mine", h("p", words)))) return;
    }
    const { next, said, warnings } = await job.save(settings, form);
    close();
    shelf.clear();
    if (warnings.length && !signal.aborted) await tell(said, sentences(warnings));
    else notice(said);
    if (!signal.aborted) location.replace(next);
  }

  function close() {
    isClosed = true;
    checker.stop();
  }

  function paint() {
    if (isClosed) return;
    const parts = form.draw();
    const note = job.note?.(form);
    const oninput = ({ target }) => {
      work.reason = target.value;
      keep();
    };
    const reason = job.reload && reasonField({ value: work.reason ?? "", oninput });
    const tools = h(
      "div.row",
      openFileButton(opened),
      h("button.small", { onclick: withSettings(saveFile) }, "Save as a file"),
      h("button.small", { onclick: discard }, job.draft ? "Undo all changes" : "Start again"),
    );
    showInClub(
      show,
      "events",
      job.title,
      note && h("p.typed", note),
      work.notes?.length > 0 && sentences(work.notes),
      tools,
      h("p.quiet", h("small", "A blank field takes its usual value, shown in grey.")),
      h("div.desk", { "aria-busy": checker.isBehind }, h("div.settings", parts, reason), preview()),
      bar(),
    );
  }

  function preview() {
    const oninput = ({ target }) => {
      entrants = target.value = target.value.replace(/\D/g, "");
      checker.soon();
      paint();
    };
    const size = { name: "entrants", inputmode: "numeric", maxlength: 6, value: entrants, oninput };
    const problem = (each) =>
      h(
        "li",
        each.id && [h("button.plain.link", { onclick: () => form.goTo(each) }, each.label), ": "],
        !each.id && each.label && `${each.label}: `,
        each.message,
      );
    return h(
      "section.preview",
      { id: "preview", tabindex: -1, "aria-label": "Preview" },
      h("h2.ruled", "Preview"),
      h("ul.cautions", { id: "problems", tabindex: -1 }, form.problems.map(problem)),
      !begun() &&
        field(
          "If so many enter",
          { ...size, placeholder: form.outlook?.preview.entrants },
          { error: entrantsError },
        ),
      form.outlook && form.hasErrors && h("p.quiet", "This is how it stood before."),
      form.outlook && h("div.outlook", previewOf(form.outlook, begun())),
    );
  }

  function bar() {
    const [count, { outlook }] = [form.problems.length, form];
    const onclick = () => (count ? form.goTo(form.problems[0]) : form.goTo({ id: "preview" }));
    const warned = outlook?.warnings.length > 0 ? `; ${counted(outlook.warnings.length, "warning")}` : "";
    const summary = outlook && (begun() ? "The levels to come" : gistOf(outlook)) + warned;
    const gist = count ? `${counted(count, "thing")} to put right` : summary;
    const words = checker.trouble || gist || "Checking…";
    return h(
      "div.desk-bar",
      h("p", { role: "status" }, h("button.plain.link", { class: count > 0 && "problem", onclick }, words)),
      h("a.button.leave", { href: to.club.events }, "Back"),
      h("button.brass", { guard: true, onclick: withSettings(save) }, isBusy ? "One moment…" : job.verb),
    );
  }

  return { close, ready: checker.now() };
}
