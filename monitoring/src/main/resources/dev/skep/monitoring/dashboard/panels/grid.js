import { to } from "../lib/api.js";
import { unskip } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { duration, elapsed, words } from "../lib/format.js";
import { empty, link, muted } from "../lib/parts.js";

const LABEL_EVERY = 5;

const took = ({ run }) => (run ? elapsed(run) : null);

function bar(column, longest) {
  const { dt, state, late } = column.period;
  const label = `${dt}: ${words(state)}${late ? ", late" : ""}, ${duration(took(column))}`;
  const height = `${took(column) == null ? 12 : Math.max(5, (100 * took(column)) / longest)}%`;
  return h("td", {}, h("a.bar", { href: to.period(column.period), title: label, "aria-label": label }, h("i", { "data-state": state, style: { height } })));
}

function cell(column, task) {
  const found = column.tasks.find((each) => each.task === task);
  const skipped = column.period.state === "skipped";
  if (!found) return h("td", {}, h("i.cell", { "data-state": skipped && "skipped" }));
  const stale = found.state === "succeeded" && column.stale.find((each) => each.task === task);
  const state = stale ? "stale" : skipped && found.state !== "succeeded" ? "skipped" : found.state;
  const label = `${task} ${column.period.dt}: ${words(state)}`;
  const title = [label, stale ? stale.reason : found.note, stale?.withheld && `Refresh leaves it: ${stale.withheld}`, found.attempts > 1 && `${found.attempts} attempts`].filter(Boolean).join("\n");
  return h("td", {}, h("a.cell", { href: to.run(found.run_id, task), "data-state": state, title, "aria-label": label }));
}

/** The periods that are skipped, each with the button that takes its skip back. */
export function skips(columns) {
  const periods = columns.map(({ period }) => period).filter(({ state }) => state === "skipped").toReversed();
  return periods.length > 0 &&
    h(".skips", {}, muted("Skipped"), periods.map((period) => h("span", {}, period.dt, " ", h("button.link", { "aria-label": `Undo the skip of ${period.dt}`, onclick: () => unskip(period) }, "undo"))));
}

/** Tasks down, periods across, and above each period a bar for how long its run took. */
export function grid(pipeline, newestFirst) {
  if (!newestFirst.length) return empty("It has not run yet.");
  const fullestFirst = newestFirst.toSorted((a, b) => b.tasks.length - a.tasks.length);
  const tasks = [...new Set(fullestFirst.flatMap((column) => column.tasks.map(({ task }) => task)))];
  const columns = newestFirst.toReversed();
  const longest = Math.max(1, ...columns.map(took));
  const labels = columns
    .map(({ period }, i) => h("th.period", { colspan: Math.min(LABEL_EVERY, columns.length - i) }, h("span", {}, period.dt)))
    .filter((_, i) => i % LABEL_EVERY === 0);
  return h(".scroll", { "data-end": true, tabindex: 0 },
    h("table.grid", {},
      h("thead", {},
        h("tr", {}, h("th.task", {}, muted("Duration", h("small", {}, `up to ${duration(longest)}`))), columns.map((column) => bar(column, longest)), h("td.rest"))),
      h("tbody", {}, tasks.map((task) =>
        h("tr", {}, h("th.task", { scope: "row" }, link(to.task(pipeline, task), task)), columns.map((column) => cell(column, task)), h("td.rest")))),
      h("tfoot", {}, h("tr", {}, h("th.task"), labels, h("td.rest")))));
}
