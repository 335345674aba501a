import { get, path, to } from "../lib/api.js";
import * as actions from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { graph } from "../lib/graph.js";
import { runList } from "../lib/lists.js";
import { paged, region } from "../lib/live.js";
import { badge, button, card, code, empty, facts, heading, legend, link, problem, tabs, time } from "../lib/parts.js";
import { yaml } from "../lib/source.js";
import { grid } from "../panels/grid.js";

const POLL_MILLIS = 2000;
const PERIODS = 31;

function top({ summary, definition }) {
  const { name, paused, schedule, next } = summary;
  return [
    heading({
      title: name,
      trail: [link("#/pipelines", "Pipelines")],
      badges: [paused && badge("paused"), summary.error && badge("broken")],
      subtitle: summary.description,
      actions: definition && [
        schedule && button(paused ? "run" : "pause", paused ? "Resume" : "Pause", () => actions.setPaused(name, !paused)),
        button("refresh", "Refresh", () => actions.refresh(name)),
        button("backfill", "Backfill", () => actions.backfill(name, definition)),
        button("run", "Run", () => actions.run(name, definition), "primary"),
      ],
    }),
    summary.error && problem(summary.error),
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
    const [{ definition }, { items: [newest] }] = await Promise.all([get(address), get(`${address}/grid`, { limit: 1 })]);
    if (definition && definition.source !== source) drawing = await get(`${address}/graph`);
    source = definition?.source;
    return { drawing: definition && drawing, tasks: definition?.tasks, cells: newest?.tasks ?? [] };
  };
  const render = (data) => {
    if (!data.drawing) return empty("Its file cannot be read.");
    return graph(data.drawing, (task) => {
      const type = data.tasks.find((each) => each.name === task)?.type;
      const state = data.cells.find((each) => each.task === task)?.state;
      return { href: to.task(name, task), state, caption: state && state !== "succeeded" ? words(state) : type };
    });
  };
  return region(load, render, 2 * POLL_MILLIS);
}

export default function (name) {
  const address = path`/pipelines/${name}`;
  const periods = paged((cursor) => get(`${address}/grid`, { cursor, limit: PERIODS }), (items) => grid(name, items), POLL_MILLIS, ["Newer", "Older"]);
  const source = () =>
    region(() => get(address), ({ definition }) => (definition ? yaml(definition.source) : empty("Its file cannot be read.")));
  return h(".stack", {},
    region(() => get(address), top, POLL_MILLIS),
    card("Periods", periods, legend(["succeeded", "running", "queued", "failed", "upstream_failed", "stale"])),
    card("Task graph", taskGraph(name, address)),
    h(".card", {}, tabs({ Runs: () => runList(name), Definition: source })));
}
