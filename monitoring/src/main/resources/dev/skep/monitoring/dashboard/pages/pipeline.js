import { get, path, to } from "../lib/api.js";
import * as actions from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { plural, words } from "../lib/format.js";
import { graph } from "../lib/graph.js";
import { runList } from "../lib/lists.js";
import { paged, region } from "../lib/live.js";
import { badge, button, callout, card, code, empty, facts, heading, legend, link, problem, tabs, time } from "../lib/parts.js";
import { yaml } from "../lib/source.js";
import { grid, skips } from "../panels/grid.js";

const POLL_MILLIS = 2000;
const PERIODS = 31;

function top({ summary, definition }) {
  const { name, paused, schedule, next, active_runs: active } = summary;
  return [
    heading({
      title: name,
      trail: [link("#/pipelines", "Pipelines")],
      badges: [paused && badge("paused"), summary.error && badge("broken")],
      subtitle: summary.description,
      actions: [active > 0 && button("cancel", `Cancel ${plural(active, "run")}`, () => actions.cancelAll(name), "danger"), definition && [
        schedule && button(paused ? "run" : "pause", paused ? "Resume" : "Pause", () => actions.setPaused(name, !paused)),
        button("refresh", "Refresh", () => actions.refresh(name)),
        button("backfill", "Backfill", () => actions.backfill(name, definition)),
        button("run", "Run", () => actions.run(name, definition), "primary"),
      ]],
    }),
    summary.error && problem(summary.error),
    !definition && !summary.error && callout("It is no longer in dags/. Only its history is left."),
    definition &&
      facts([
        ["Schedule", schedule ? code(schedule) : "by hand"],
        ["Time zone", summary.timezone],
        next && !paused && ["Fires next", [time(next.time), ` for ${next.dt}`]],
        ["File", code(definition.file)],
      ]),
  ];
}

/** Coloured by the newest period. It is laid out again only when the file changes. */
function taskGraph(name, address) {
  let source;
  let drawing;
  const load = async () => {
    const [{ summary, definition }, { items: [newest] }] = await Promise.all([get(address), get(`${address}/grid`, { limit: 1 })]);
    const sound = summary.error ? null : definition;
    if (sound && sound.source !== source) drawing = await get(`${address}/graph`);
    source = sound?.source;
    return { drawing: sound && drawing, tasks: definition?.tasks, cells: newest?.tasks ?? [] };
  };
  const render = (data) => {
    if (!data.drawing) return empty("There is no graph without a sound definition.");
    return graph(data.drawing, (task) => {
      const type = data.tasks.find((each) => each.name === task)?.type;
      const state = data.cells.find((each) => each.task === task)?.state;
      return { href: to.task(name, task), state, caption: state && state !== "succeeded" ? words(state) : type };
    });
  };
  return region(load, render, 2 * POLL_MILLIS);
}

function definitionFile(address) {
  const render = ({ file, text, error, error_line: line }) => {
    const lines = yaml(text, line);
    const marked = lines.querySelector("mark");
    if (marked) requestAnimationFrame(() => (lines.scrollTop = marked.offsetTop - lines.clientHeight / 2));
    return [error ? problem(error) : h("p.note", {}, code(file)), lines];
  };
  return region(() => get(`${address}/file`), render, POLL_MILLIS);
}

export default function (name) {
  const address = path`/pipelines/${name}`;
  const periods = paged((cursor) => get(`${address}/grid`, { cursor, limit: PERIODS }), (items) => [grid(name, items), skips(items)], POLL_MILLIS, ["Newer", "Older"]);
  return h(".stack", {},
    region(() => get(address), top, POLL_MILLIS),
    card("Periods", periods, legend(["succeeded", "running", "queued", "failed", "upstream_failed", "stale", "undone", "skipped"])),
    card("Task graph", taskGraph(name, address)),
    h(".card", {}, tabs({ Runs: () => runList(name), Definition: () => definitionFile(address) })));
}
