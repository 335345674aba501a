import { h, icon } from "./dom.js";
import { ABSENT, count, dateTime, relative, words } from "./format.js";

export const link = (href, ...children) => h("a", { href }, children);

export const muted = (...children) => h("span.muted", {}, children);

export const code = (text) => h("code", {}, text);

export const empty = (text) => h("p.empty", {}, text);

export const problem = (text) => h("p.problem", {}, text);

/** Something that the reader must not miss, and that is no error. */
export const callout = (...children) => h("p.callout", {}, children);

export const badge = (state) => h("span.badge", { "data-state": state }, words(state));

/** Why a task is stale and, if Refresh leaves it so, why. */
export const whyStale = ({ reason, withheld }) => [reason, withheld && h(".left", {}, `Refresh leaves it: ${withheld}`)];

export function button(picture, label, onclick, kind = "plain") {
  return h(`button.${kind}`, { onclick, type: "button" }, icon(picture), label);
}

export function time(instant) {
  return instant ? h("time", { datetime: instant, title: dateTime(instant) }, relative(instant)) : ABSENT;
}

setInterval(() => document.querySelectorAll("time").forEach((each) => (each.textContent = relative(each.dateTime))), 10_000);

/** The top of a page. `trail` holds the links above the title. */
export function heading({ title, trail = [], badges, subtitle, actions }) {
  document.title = `${title} · Skep`;
  return h("header.heading", {},
    h("div", {},
      trail.length > 0 && h(".trail", {}, trail),
      h(".title", {}, h("h1", {}, title), badges),
      subtitle && h("p.muted", {}, subtitle)),
    h(".actions", {}, actions));
}

export function card(title, body, aside) {
  return h("section.card", { "aria-label": title }, h("header", {}, h("h2", {}, title), aside), body);
}

/** Labelled values, from [label, value] pairs. */
export function facts(pairs) {
  return h("dl.facts", {}, pairs.filter(Boolean).map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))));
}

/** Each column is [title, row => cell, classes]: "number" aligns right, and "wide" hides on a phone. */
export function table(columns, rows, whenEmpty) {
  if (!rows.length) return empty(whenEmpty);
  return h(".scroll", { tabindex: 0 },
    h("table.list", {},
      h("thead", {}, h("tr", {}, columns.map(([title, , kind]) => h("th", { class: kind }, title)))),
      h("tbody", {}, rows.map((row) => h("tr", {}, columns.map(([, cell, kind]) => h("td", { class: kind }, cell(row))))))));
}

/** A table of the API's sample of a longer list. */
export function sampleTable(columns, { items, total }, whenEmpty) {
  return [table(columns, items, whenEmpty), total > items.length && h("p.more", {}, `and ${count(total - items.length)} more`)];
}

/** Panels by title. Each is made when it is chosen. */
export function tabs(panels, first = Object.keys(panels)[0], onChoose = () => {}) {
  const panel = h("div", { role: "tabpanel" });
  const choose = (title) => {
    buttons.forEach((each) => (each.ariaSelected = String(each.textContent === title)));
    panel.replaceChildren(h("div", {}, panels[title]()));
    onChoose(title);
  };
  const buttons = Object.keys(panels).map((title) => h("button", { role: "tab", onclick: () => choose(title) }, title));
  choose(first);
  return [h(".tabs", { role: "tablist" }, buttons), panel];
}

export function searchBox(label, oninput) {
  return h("input.search", { type: "search", placeholder: label, "aria-label": label, oninput });
}

export function legend(states) {
  return h(".legend", {}, states.map((state) => h("span", {}, h("i.cell", { "data-state": state }), words(state))));
}
