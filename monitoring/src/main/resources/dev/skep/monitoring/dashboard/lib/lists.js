import { get, to } from "./api.js";
import { setPaused } from "./actions.js";
import { h } from "./dom.js";
import { ABSENT, dateTime, duration, elapsed, words } from "./format.js";
import { paged } from "./live.js";
import { badge, code, link, muted, table, time } from "./parts.js";

const POLL_MILLIS = 3000;

function strip(periods) {
  return h(".strip", {}, periods.toReversed().map((period) => {
    const { dt, state } = period;
    const label = `${dt}: ${words(state)}`;
    return h("a", { href: to.period(period), "data-state": state, title: label, "aria-label": label });
  }));
}

function scheduleSwitch({ name, paused, schedule }) {
  return schedule &&
    h("button.switch", { role: "switch", "aria-checked": String(!paused), "aria-label": `Schedule ${name}`, onclick: () => setPaused(name, !paused) });
}

function standing({ error, recent: [latest] }) {
  if (error) return badge("broken");
  return latest ? badge(latest.state) : muted("never run");
}

/** `search` gives the text to look for. */
export function pipelineList(search = () => "") {
  const columns = [
    ["Pipeline", (each) => [link(to.pipeline(each.name), h("strong", {}, each.name)), h("small.wide", {}, each.description)]],
    ["State", standing],
    ["Recent periods", (each) => strip(each.recent), "wide"],
    ["Schedule", (each) => (each.schedule ? code(each.schedule) : muted("by hand")), "wide"],
    ["Next", (each) => (each.paused ? muted("paused") : time(each.next?.time)), "wide"],
    ["On", scheduleSwitch],
  ];
  return paged(
    (cursor) => get("/pipelines", { cursor, search: search() }),
    (items) => table(columns, items, search() ? "No pipeline has such a name." : "There are no pipelines. Add a file to dags/."),
    POLL_MILLIS,
  );
}

/** Of one pipeline, or of all. */
export function runList(pipeline) {
  const columns = [
    ["Run", (run) => link(to.run(run.id), `#${run.id}`)],
    !pipeline && ["Pipeline", (run) => link(to.pipeline(run.pipeline), run.pipeline)],
    ["Period", (run) => run.dt],
    ["State", (run) => badge(run.state)],
    ["Started by", (run) => run.origin, "wide"],
    ["Started", (run) => (run.started_at ? dateTime(run.started_at) : ABSENT), "wide"],
    ["Took", (run) => duration(elapsed(run)), "number wide"],
  ].filter(Boolean);
  return paged(
    (cursor) => get("/runs", { cursor, pipeline, limit: pipeline ? 10 : 25 }),
    (items) => table(columns, items, "Nothing has run yet."),
    POLL_MILLIS,
    ["Newer", "Older"],
  );
}
