// Keeps the screen lit. A browser offers this only over HTTPS or on localhost.

/** Until `signal` aborts. A browser lets go when the page is hidden, so the lock is taken at each return. */
export function stayAwake(signal) {
  if (!navigator.wakeLock || signal.aborted) return;
  let held = Promise.resolve(null);
  const take = () => {
    held = held.then((lock) => {
      if (document.hidden || signal.aborted || (lock && !lock.released)) return lock;
      // It is refused on a low battery, and the screen then sleeps as usual.
      return navigator.wakeLock.request("screen").catch(() => null);
    });
  };
  take();
  document.addEventListener("visibilitychange", take, { signal });
  // Safari may want a touch first.
  addEventListener("pointerup", take, { signal });
  signal.addEventListener("abort", () => held.then((lock) => lock?.release()));
}
