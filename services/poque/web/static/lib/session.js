// The token and the viewer's preferences. A tab keeps the token that it began with, so two people can
// share a browser; a new tab takes the one last signed in with.

const TOKEN = "poque.token";
let held = read("sessionStorage", TOKEN) ?? read("localStorage", TOKEN) ?? "";

export function token() {
  return held;
}

export function keepToken(value) {
  held = value;
  write("sessionStorage", TOKEN, value);
  write("localStorage", TOKEN, value);
}

/** Takes a token or a whole invitation link. Anything that a header could not carry is no token. */
export function tokenIn(typed) {
  const found = (/token=([^&\s]+)/.exec(typed)?.[1] ?? typed).trim();
  return /^[!-~]{1,200}$/.test(found) ? found : "";
}

export function prefers(name, byDefault) {
  return (read("localStorage", `poque.${name}`) ?? String(byDefault)) === "true";
}

export function prefer(name, isOn) {
  write("localStorage", `poque.${name}`, String(isOn));
}

// A browser may forbid storage. The room then works until the page is reloaded.
function read(storage, key) {
  try {
    return window[storage].getItem(key);
  } catch {
    return null;
  }
}

function write(storage, key, value) {
  try {
    if (value) window[storage].setItem(key, value);
    else window[storage].removeItem(key);
  } catch {
    // As above.
  }
}
