// Pages describe what they want with `h`, and `render` changes only what differs, so that focus, typing and
// animations outlive each event. Strings become text nodes and nothing else: no markup is ever parsed.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked"]);
// Longer than a double click, and shorter than a decision.
const GUARD_MS = 450;
const guards = new WeakMap();
const rendered = new WeakMap();

/** `h("p.lead", {title}, ...children)`. A child that is null, undefined or false shows nothing. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  if (attributes?.constructor !== Object || attributes.tag) {
    children.unshift(attributes);
    attributes = {};
  }
  const names = [...classes, attributes.class].filter(Boolean).join(" ");
  return { tag, attributes: { ...attributes, class: names || null }, children: tidy(children) };
}

/** The names whose conditions hold, for a `class`. */
export function classes(conditions) {
  return Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");
}

export const isPhone = () => matchMedia("(max-width: 40rem)").matches;

export function render(parent, ...children) {
  const wanted = tidy(children);
  if (!rendered.has(parent)) parent.replaceChildren();
  patchChildren(parent, rendered.get(parent) ?? [], wanted);
  rendered.set(parent, wanted);
}

function tidy(children) {
  return children.flat(Infinity).map((child) => {
    if (child?.tag) return child;
    return child === null || child === undefined || child === false ? "" : String(child);
  });
}

function patchChildren(parent, before, after) {
  const nodes = [...parent.childNodes];
  after.forEach((wanted, index) => {
    const [node, old] = [nodes[index], before[index]];
    if (old === wanted) return;
    if (!node) parent.append(create(wanted, parent));
    else if (wanted.tag && wanted.tag === old.tag && wanted.attributes.key === old.attributes.key) {
      patch(node, old, wanted);
    } else node.replaceWith(create(wanted, parent));
  });
  for (const node of nodes.slice(after.length, before.length)) node.remove();
}

function create(wanted, parent) {
  if (!wanted.tag) return document.createTextNode(wanted);
  const isDrawing = wanted.tag === "svg" || parent.namespaceURI === SVG;
  const node = isDrawing ? document.createElementNS(SVG, wanted.tag) : document.createElement(wanted.tag);
  patch(node, { attributes: {}, children: [] }, wanted);
  return node;
}

function patch(node, old, wanted) {
  for (const name in { ...old.attributes, ...wanted.attributes }) {
    const value = wanted.attributes[name];
    if (name !== "key" && value !== old.attributes[name]) set(node, name, value);
  }
  patchChildren(node, old.children, wanted.children);
}

function set(node, name, value) {
  if (name.startsWith("on")) node[name] = value;
  else if (name === "guard") guard(node);
  else if (name.startsWith("--")) node.style.setProperty(name, value);
  else if (PROPERTIES.has(name) && node.localName !== "option") {
    // Setting what a field already holds would move the caret.
    if (String(node[name]) !== String(value)) node[name] = value;
  } else if (name.startsWith("aria-") && typeof value === "boolean") node.setAttribute(name, value);
  else if (value === null || value === undefined || value === false) node.removeAttribute(name);
  else node.setAttribute(name, value === true ? "" : value);
}

/**
 * A control with a `guard` ignores presses for a moment after it appears or that value changes, so that a
 * second press, meant for what stood there before, does nothing.
 */
function guard(node) {
  clearTimeout(guards.get(node));
  node.addEventListener("click", ignoreIfGuarded, { capture: true });
  node.setAttribute("aria-disabled", true);
  guards.set(
    node,
    setTimeout(() => node.removeAttribute("aria-disabled"), GUARD_MS),
  );
}

function ignoreIfGuarded(event) {
  if (!event.currentTarget.hasAttribute("aria-disabled")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}
