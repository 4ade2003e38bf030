// The system's own notifications, for a viewer who is looking at something else.

import { prefers } from "../lib/session.js";

const ICON = "static/art/icon-192.png";
const WORKER = "static/calls/worker.js";
// The one policy that the page may make. It gives the worker's address, and nothing else.
const policy = window.trustedTypes?.createPolicy("notifier", { createScriptURL: () => WORKER });

/** Why this browser will show none, or nothing if it may. */
export function whyNoNotifications() {
  if (!isSecureContext) return "A browser gives notifications only to a room that is served over HTTPS.";
  if (!window.Notification)
    return "This browser has none. On an iPhone, add the room to the Home Screen first.";
  return Notification.permission === "denied"
    ? "They are blocked in the browser's settings for this site."
    : "";
}

export const wantsNotifications = () =>
  prefers("notifications", false) && window.Notification?.permission === "granted";

/** It replaces any other of its `tag`, and goes when `signal` aborts. */
export async function notify(title, { body, tag, signal, onClick }) {
  const options = { body, tag, icon: ICON, renotify: true };
  let shown;
  try {
    shown = new Notification(title, options);
    shown.onclick = () => {
      focus();
      onClick();
      shown.close();
    };
  } catch {
    // A phone shows them only through a service worker. If that fails too, the title and the sound remain.
    shown = await throughWorker(title, options, onClick).catch(() => null);
  }
  if (signal.aborted) shown?.close();
  else signal.addEventListener("abort", () => shown?.close());
}

async function throughWorker(title, options, onClick) {
  const { serviceWorker } = navigator;
  const registration = await serviceWorker.register(policy?.createScriptURL("") ?? WORKER);
  while (!registration.active) {
    const worker = registration.installing ?? registration.waiting;
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  serviceWorker.onmessage = ({ data }) => data === options.tag && onClick();
  await registration.showNotification(title, { ...options, data: location.href });
  return (await registration.getNotifications({ tag: options.tag }))[0];
}
