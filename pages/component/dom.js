// Building elements. Strings become text nodes, so users' text is never read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const classes = (...names) => names.filter(Boolean).join(" ");
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const percent = (probability) => `${Math.round(probability * 100)}%`;
export const spanKey = ({ start, end }) => `${start}-${end}`;

const ICONS = {
  first: "M6 5v14M18 6l-8 6 8 6z",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M6 6l8 6-8 6z",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  replay: "M5 12a7 7 0 1 0 2.5-5.4L5 9M5 4v5h5",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  fit: "M3 6v12M21 6v12M7 12h10M10 9l-3 3 3 3M14 9l3 3-3 3",
  fold: "M12 6l8 12H4z",
  present: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

// A button that shows its icon, its label, or with `text` both. `keys` names its shortcut in the tooltip.
export function button(label, onclick, { icon: name, text = !name, keys, primary } = {}) {
  const title = keys ? `${label} (${keys})` : label;
  const attributes = { type: "button", class: classes(primary && "primary"), title, "aria-label": label, onclick };
  return html("button", attributes, name && icon(name), text && html("span", {}, label));
}
