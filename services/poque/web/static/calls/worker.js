// A service worker that only answers a tap on a notification. It controls no page, and caches nothing.

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(bringBack(event.notification));
});

/** `data` is the address of the tab that showed it, and `tag` its tournament. */
async function bringBack({ data, tag }) {
  const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find((each) => each.url === data) ?? tabs[0];
  if (!tab) return self.clients.openWindow(new URL(`#/tournament/${tag}/seat`, data).href);
  tab.postMessage(tag);
  return tab.focus();
}
