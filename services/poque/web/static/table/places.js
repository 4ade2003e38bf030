// Where each seat stands. Its initials name its area of the grid in crowded.css.

// By the number of seats, the rows taken up either side. An even number also takes the middle of the top.
const ROWS = {
  3: ["top"],
  4: ["upper"],
  5: ["lower", "top"],
  6: ["lower", "upper"],
  7: ["lower", "upper", "top"],
  8: ["lower", "upper", "top"],
  9: ["bottom", "lower", "upper", "top"],
  10: ["bottom", "lower", "upper", "top"],
};

/** Whether the nearest seat has neighbours in its row, which leaves less room for its cards. */
export const sharesBottom = (count) => ROWS[count]?.[0] === "bottom";

/** The attributes of the place that is so many steps clockwise from the nearest. */
export function placeOf(steps, count) {
  const [row, side] = rowAndSide(steps, count);
  const area = row[0] + side[0];
  return { "data-row": row, "data-side": side, "--seat-area": area, "--front-area": area.toUpperCase() };
}

function rowAndSide(steps, count) {
  if (steps === 0) return ["bottom", "centre"];
  if (2 * steps === count) return ["top", "centre"];
  return 2 * steps < count ? [ROWS[count][steps - 1], "left"] : [ROWS[count][count - steps - 1], "right"];
}
