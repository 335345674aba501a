import { get, path, to } from "../lib/api.js";
import { axis, chart, tooltip } from "../lib/chart.js";
import { h } from "../lib/dom.js";
import { bytes, compact, count, dateTime, duration, words } from "../lib/format.js";
import { paged } from "../lib/live.js";
import { badge, card, empty, facts, heading, link, table } from "../lib/parts.js";
import { colour } from "../lib/theme.js";

const ATTEMPTS = 60;

/** Each series is [label, figure, form, colour]. Bars without a colour take their attempt's state's. */
const CHARTS = [
  ["Duration", duration, [["took", "duration_millis", "bar"], ["timeout", "timeout_millis", "limit", "failed"]]],
  ["Peak memory", bytes, [["peak", "peak_memory_bytes", "area", "running"], ["spilled", "spilled_bytes", "line", "late"], ["limit", "memory_limit_bytes", "limit", "failed"]]],
  ["Rows", compact, [["read", "rows_read", "line", "running"], ["written", "rows_written", "area", "succeeded"], ["rejected", "rows_rejected", "line", "failed"]]],
  ["Reducers and files", count, [["reducers", "reducers", "bar", "stale"], ["files written", "files_written", "bar", "accent"]]],
];

const COLUMNS = [
  ["Period", (each) => link(to.run(each.run_id, each.task), each.dt)],
  ["State", (each) => badge(each.state)],
  ["Attempt", (each) => each.number, "number wide"],
  ["Started", (each) => dateTime(each.started_at), "wide"],
  ["Took", (each) => duration(each.figures.duration_millis), "number"],
  ["Peak memory", (each) => bytes(each.figures.peak_memory_bytes), "number wide"],
  ["Rows written", (each) => count(each.figures.rows_written), "number wide"],
  ["Rejected", (each) => count(each.figures.rows_rejected), "number wide"],
];

function series([name, figure, form, shade], attempts) {
  const color = colour(shade ?? "succeeded");
  const data = attempts.map(({ figures, state }) => ({ value: figures[figure], itemStyle: shade ? undefined : { color: colour(state) } }));
  if (form === "bar") return { name, data, color, type: "bar", barMaxWidth: 16, itemStyle: { borderRadius: [3, 3, 0, 0] } };
  const limit = form === "limit";
  return {
    name, data, color, type: "line", symbol: "circle", symbolSize: limit && attempts.length > 1 ? 0 : 4, step: limit && "middle",
    lineStyle: { width: limit ? 1.5 : 2, type: limit ? "dashed" : "solid" },
    areaStyle: form === "area" ? { opacity: 0.12 } : undefined,
  };
}

/** A round step in the axis's own units, which for bytes are powers of two. */
function step(format, largest) {
  return format === bytes ? 2 ** Math.ceil(Math.log2(Math.max(largest, 4) / 4)) : undefined;
}

function options(format, measured, attempts) {
  const largest = Math.max(...attempts.flatMap(({ figures }) => measured.map(([, figure]) => figures[figure] ?? 0)));
  const interval = step(format, largest);
  const describe = ([{ dataIndex }]) => {
    const { dt, state, figures } = attempts[dataIndex];
    return [`${dt} · ${words(state)}`, measured.map(([label, figure]) => [label, (format === compact ? count : format)(figures[figure])])];
  };
  return {
    grid: { left: 16, right: 28, top: 40, bottom: 12, containLabel: true },
    legend: { top: 8, right: 12, icon: "roundRect", itemWidth: 10, itemHeight: 10, textStyle: { color: colour("muted") } },
    xAxis: axis("category", null, { data: attempts.map(({ dt }) => dt) }),
    yAxis: axis("value", format, { minInterval: 1, splitNumber: 4, interval, max: interval && Math.ceil(largest / interval) * interval }),
    tooltip: tooltip("axis", describe),
    series: measured.map((each) => series(each, attempts)),
  };
}

function summary(attempts) {
  const good = attempts.filter(({ state }) => state === "succeeded");
  const times = good.map(({ figures }) => figures.duration_millis).sort((a, b) => a - b);
  return facts([
    ["Type", attempts[0].type],
    ["Engine", attempts[0].engine],
    ["Succeeded", `${good.length} of ${attempts.length} attempts`],
    ["Median time", duration(times[Math.floor((times.length - 1) / 2)])],
    ["Longest", duration(times.at(-1))],
  ]);
}

export default function (pipeline, task) {
  let shown = [];
  const charts = CHARTS.map(([title]) => chart(title, ({ dataIndex }) => (location.hash = to.run(shown[dataIndex].run_id, task))));
  const chartCard = ([title, format, all], i) => {
    const measured = all.filter(([, figure]) => shown.some(({ figures }) => figures[figure] != null));
    if (!measured.length) return card(title, empty("This is not measured for this task."));
    charts[i].draw(() => options(format, measured, shown));
    return card(title, charts[i]);
  };
  const render = (attempts) => {
    if (!attempts.length) return h(".card", {}, empty("It has not run yet."));
    shown = attempts.filter((each) => each.finished_at).toReversed();
    return [summary(attempts), h(".columns.even", {}, CHARTS.map(chartCard)), card("Attempts", table(COLUMNS, attempts))];
  };
  return h(".stack", {},
    heading({ title: task, trail: [link("#/pipelines", "Pipelines"), link(to.pipeline(pipeline), pipeline)] }),
    paged((cursor) => get(path`/pipelines/${pipeline}/tasks/${task}/attempts`, { cursor, limit: ATTEMPTS }), render, 5000, ["Newer", "Older"]));
}
