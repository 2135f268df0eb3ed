// Building elements. Strings only ever become text nodes, so a user's text stays text.

const CONTROLS = /[\0-\x1f\x7f-\x9f\u2028\u2029]/g;
const DIRECTION_OVERRIDES = /[\u202a-\u202e\u2066-\u2069]/g;

export const legible = (text) => text.replace(CONTROLS, " ").replace(DIRECTION_OVERRIDES, "");

/** `el("p.note", {title, onclick}, ...children)`. False and missing values are left out. */
export function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  return appendAll(element, children);
}

function appendAll(parent, children) {
  for (const child of children.flat(Infinity)) {
    if (child) parent.append(typeof child === "string" ? legible(child) : child);
  }
  return parent;
}

export function fill(element, ...children) {
  element.replaceChildren(appendAll(new DocumentFragment(), children));
  return element;
}

export const button = (text, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, text);

export const byId = (id) => document.getElementById(id);

const NUMBERS = new Intl.NumberFormat("en");
export const figure = (number) => NUMBERS.format(number);
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (confidence) => `${Math.round(100 * confidence)}%`;

/** Redraw inside `root`, and give the focus back to the control with the same `data-key`. */
export function keepingFocus(root, redraw) {
  const key = root.contains(document.activeElement) && document.activeElement.dataset.key;
  redraw();
  if (!key) return;
  const same = root.querySelector(`[data-key="${CSS.escape(key)}"]:enabled`);
  (same ?? root.querySelector("[data-key]:enabled"))?.focus({ preventScroll: true });
}
