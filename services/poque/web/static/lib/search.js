// Finding some items in a list that the page holds whole.
import { field } from "./forms.js";

export function searchField(attributes) {
  return field("Search", {
    name: "search",
    type: "search",
    maxlength: 200,
    autocomplete: "off",
    ...attributes,
  });
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Those whose name, tag or id has each word, whatever its case and accents. */
export function matching(items, typed) {
  const words = folded(typed).split(/\s+/).filter(Boolean);
  if (!words.length) return items;
  return items.filter(({ id = "", name, tag }) => {
    const text = folded(`${name} ${tag}`);
    return words.every(
      (word) => text.includes(word) || (word.length > 2 && `#${id}`.includes(idStart(word))),
    );
  });
}

const idStart = (word) => (word.startsWith("#") ? word : `#${word}`);
