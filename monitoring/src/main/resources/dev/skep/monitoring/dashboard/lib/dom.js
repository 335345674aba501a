// All content enters the page through these, as nodes and never as markup, so text stays text.

const ICONS = {
  overview: "M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z",
  pipeline: "M3 9h6v6H3zM15 3h6v6h-6zM15 15h6v6h-6zM9 12h3m3-6h-3v12h3",
  run: "M7 4l13 8-13 8z",
  table: "M3 5h18v14H3zM3 10h18M9 10v9",
  backfill: "M4 6h16v14H4zM4 10h16M8 3v4m8-4v4",
  refresh: "M20 11a8 8 0 0 0-14-4L4 9m0-5v5h5m-5 4a8 8 0 0 0 14 4l2-2m0 5v-5h-5",
  pause: "M8 5v14M16 5v14",
  skip: "M5 5l10 7-10 7zM19 5v14",
  cancel: "M6 6h12v12H6z",
  restore: "M9 14L4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  theme: "M20 14A8 8 0 0 1 10 4a8 8 0 1 0 10 10z",
  advice: "M9 18h6m-5 3h4M12 3a6 6 0 0 0-3 11v1h6v-1a6 6 0 0 0-3-11z",
};

/** The children that are there, in one list. */
export function nodes(children) {
  return [children].flat(Infinity).filter((child) => child != null && child !== false);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

/** An element, from a tag with classes, as in "a.button.primary". */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.classList.add(...classes);
  return fill(element, attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}
