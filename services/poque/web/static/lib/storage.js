// "localStorage" and "sessionStorage". A browser may forbid them, and the room then works until it is reloaded.

export function read(storage, key) {
  try {
    return window[storage].getItem(key);
  } catch {
    return null;
  }
}

/** An empty value removes the key. Returns whether the browser allowed it, and had room. */
export function write(storage, key, value) {
  try {
    if (value) window[storage].setItem(key, value);
    else window[storage].removeItem(key);
    return true;
  } catch {
    return false;
  }
}
