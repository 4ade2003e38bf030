// The pages that make, copy and edit an event. A new one begins from a template or a file.

import { call } from "../../lib/api.js";
import { ask, notice } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { everything } from "../../lib/lists.js";
import { showInClub } from "../frame.js";
import { sitDown } from "./desk.js";
import { fingerprint, shelfOf } from "./draft.js";
import { openFileButton } from "./file.js";
import { workOn } from "./form.js";
import { copying, creation, editing } from "./jobs.js";
import { apart } from "./schedule.js";

export function newEventPage(visit) {
  return edit(visit, creation);
}

export function editEventPage(visit, kind, id, verb) {
  return edit(visit, (verb === "copy" ? copying : editing)(kind, id));
}

async function edit(visit, comingJob) {
  const shelf = shelfOf(visit.account);
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const [job, options, seasons] = await Promise.all([
    comingJob,
    call("CheckService/GetDraftOptions", { zone }),
    everything("SeasonService/ListSeasons", "seasons", {}),
  ]);
  const given = {
    options,
    seasons: seasons.filter((each) => !each.endTime).map((each) => each.settings.name),
  };
  let [work, desk] = [shelf.take(), null];

  function turnTo(newWork) {
    desk?.close();
    work = newWork;
    desk = work && sitDown(visit, job, work, { given, shelf, opened, discard });
    if (!work) showTemplates();
    return desk?.ready;
  }

  const fresh = (draft) => draft && { ...workOn(draft), base: job.draft && fingerprint(job.draft) };

  async function begin(newWork) {
    if (newWork) shelf.keep(newWork);
    else shelf.clear();
    await turnTo(newWork ?? fresh(job.draft));
    if (visit.signal.aborted) return;
    document.getElementById("page").focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  async function mayLoseWork(verb) {
    return (
      !work?.isTouched ||
      ask("Give up your changes?", verb, h("p", "What you typed here has not been saved."))
    );
  }

  async function discard() {
    if (await mayLoseWork("Give them up")) await begin(null);
  }

  async function opened(draft, notes) {
    if (!(await mayLoseWork("Open the file"))) return;
    if (!job.kinds.includes(apart(draft.schedule).when.kind)) {
      draft.schedule = job.draft.schedule;
      notes.push("The file's schedule does not suit this event, which keeps its own.");
    }
    await begin({ ...fresh(draft), notes });
  }

  function showTemplates() {
    const card = ({ title, summary, draft }) =>
      h(
        "li",
        h(
          "button",
          { guard: true, onclick: () => begin(fresh(draft)) },
          h("strong", title),
          h("small", summary),
        ),
      );
    showInClub(
      visit.show,
      "events",
      job.title,
      h("p", "Choose what it is most like. You can change everything on the next page."),
      h("ul.templates", options.templates.map(card)),
      h("div.row", "Or begin from a tournament file:", openFileButton(opened)),
    );
  }

  if (work?.isTouched && !visit.signal.aborted) notice("Your unsaved changes are as you left them.");
  await turnTo(work ?? fresh(job.draft));
}
