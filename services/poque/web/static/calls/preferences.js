// How the viewer wishes to be called. It holds for this browser.

import { tell } from "../lib/dialogs.js";
import { h, render } from "../lib/dom.js";
import { tick } from "../lib/forms.js";
import { prefer } from "../lib/session.js";
import { fourColourChoice } from "../pieces/cards.js";
import { wantsNotifications, whyNoNotifications } from "./notifications.js";
import { chime, wantsSound } from "./sound.js";

export function preferencesButton(label = "Preferences", selector = "button.small") {
  return h(selector, { type: "button", onclick: showPreferences }, label);
}

function showPreferences() {
  tell("Preferences", h("div.preferences"));
  const place = document.querySelector("dialog[open] .preferences");

  function chooseSound({ target }) {
    prefer("sound", target.checked);
    if (target.checked) chime("turn");
  }

  async function chooseNotifications({ target }) {
    prefer("notifications", target.checked && (await Notification.requestPermission()) === "granted");
    target.checked = wantsNotifications();
    paint();
  }

  function paint() {
    const whyNot = whyNoNotifications();
    render(
      place,
      h("p", "When play starts and when it is your turn:"),
      tick("Ring a bell", { checked: wantsSound(), onchange: chooseSound }),
      tick("Notify me if I am looking elsewhere", {
        checked: wantsNotifications(),
        disabled: Boolean(whyNot),
        onchange: chooseNotifications,
      }),
      h(
        "p.quiet",
        { role: "status" },
        whyNot || "The room must be open in a tab. A locked phone is not called.",
      ),
      h("p", "At the table:"),
      fourColourChoice(),
    );
  }

  paint();
}
