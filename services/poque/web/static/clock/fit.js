// Keeps each `.fitted` box's one child inside it, whatever it holds: by smaller letters, and in a list by fewer rows.

const LEAST = 0.15;
// A list gives up its last rows before its letters get smaller than this.
const LEAST_IN_LIST = 0.72;
const STEP = 0.94;

let fittedFor = "";

/** Cheap when nothing but a digit has changed. */
export function fitAll(root) {
  const boxes = [...root.querySelectorAll(".fitted")];
  const shape = [
    root.clientWidth,
    root.clientHeight,
    document.fonts.status,
    root.textContent.replace(/\d/g, "0"),
  ].join();
  if (shape === fittedFor && boxes.every(fits)) return;
  fittedFor = shape;
  // Boxes that are as tall as their text come first, since the others have what they leave.
  for (const box of [
    ...root.querySelectorAll(".fitted.first"),
    ...root.querySelectorAll(".fitted:not(.first)"),
  ])
    fit(box);
}

function fits(box) {
  const content = box.firstElementChild;
  return content.offsetHeight <= box.clientHeight && content.scrollWidth <= box.clientWidth;
}

function fit(box) {
  const rows = [...box.querySelectorAll("li")];
  for (const row of rows) row.hidden = false;
  let scale = 1;
  const shrinkTo = (least) => {
    box.style.setProperty("--fit", scale);
    while (!fits(box) && scale * STEP >= least) box.style.setProperty("--fit", (scale *= STEP));
  };
  shrinkTo(LEAST_IN_LIST);
  while (!fits(box) && rows.length > 1) rows.pop().hidden = true;
  shrinkTo(LEAST);
}
