import { get, path, to } from "../lib/api.js";
import { axis, chart, tooltip } from "../lib/chart.js";
import { h } from "../lib/dom.js";
import { bytes, compact, count, dateTime, duration, words } from "../lib/format.js";
import { paged } from "../lib/live.js";
import { badge, card, empty, facts, heading, link, muted, table } from "../lib/parts.js";
import { colour } from "../lib/theme.js";
import { peakMemory } from "../panels/attempt.js";

const ATTEMPTS = 60;

/** A limit this many times above all use would flatten its chart, so it starts switched off in the legend. */
const DISTANT_LIMIT = 8;

/** Each series is [label, figure, form, colour]. Bars without a colour take their attempt's state's. */
const CHARTS = [
  ["Duration", duration, [["took", "duration_millis", "bar"], ["timeout", "timeout_millis", "limit", "failed"]]],
  ["Peak memory", bytes, [["peak", "peak_memory_bytes", "area", "running"], ["spilled", "spilled_bytes", "line", "late"], ["limit", "memory_limit_bytes", "limit", "failed"]]],
  ["Rows", compact, [["read", "rows_read", "line", "running"], ["written", "rows_written", "area", "succeeded"], ["rejected", "rows_rejected", "line", "failed"]]],
  ["Reducers and files", count, [["files written", "files_written", "area", "accent"], ["reducers", "reducers", "line", "stale"]]],
];

const COLUMNS = [
  ["Period", (each) => link(to.run(each.run_id, each.task), each.dt)],
  ["State", (each) => badge(each.state)],
  ["Attempt", (each) => each.number, "number wide"],
  ["Started", (each) => dateTime(each.started_at), "wide"],
  ["Took", (each) => duration(each.figures.duration_millis), "number"],
  ["Peak memory", (each) => peakMemory(each), "number wide"],
  ["Rows written", (each) => count(each.figures.rows_written), "number wide"],
  ["Rejected", (each) => count(each.figures.rows_rejected), "number wide"],
];

function series([name, figure, form, shade], attempts, scale) {
  const color = colour(shade ?? "succeeded");
  const data = attempts.map(({ figures, state }) => ({
    value: figures[figure] == null ? null : figures[figure] / scale,
    itemStyle: shade ? undefined : { color: colour(state) },
  }));
  if (form === "bar") return { name, data, color, type: "bar", barMaxWidth: 16, itemStyle: { borderRadius: [3, 3, 0, 0] } };
  const limit = form === "limit";
  return {
    name, data, color, type: "line", symbol: "circle", symbolSize: limit && attempts.length > 1 ? 0 : 4, step: limit && "middle",
    lineStyle: { width: limit ? 1.5 : 2, type: limit ? "dashed" : "solid" },
    areaStyle: form === "area" ? { opacity: 0.12 } : undefined,
  };
}

/** What an axis counts in, so that its round numbers are round sizes and times. */
function unit(format, largest) {
  const units = format === bytes ? [2 ** 30, 2 ** 20, 2 ** 10] : format === duration ? [3_600_000, 60_000] : [];
  return units.find((each) => largest >= 4 * each) ?? 1;
}

/** How much of its limit an attempt used. */
function headroom(all, { figures }) {
  const [, figure] = all[0];
  const [label, limit] = all.find(([, , form]) => form === "limit") ?? [];
  if (label && figures[figure] == null) return muted("latest: not measured");
  return figures[limit] && muted(`latest: ${count(Math.ceil((100 * figures[figure]) / figures[limit]))}% of the ${label}`);
}

/** The rows that an attempt staged count as written only if it succeeded. */
function withPublishedRows(attempt) {
  return attempt.state === "succeeded" ? attempt : { ...attempt, figures: { ...attempt.figures, rows_written: null } };
}

function options(format, measured, attempts) {
  const largest = (some) => Math.max(0, ...attempts.flatMap(({ figures }) => some.map(([, figure]) => figures[figure] ?? 0)));
  const used = largest(measured.filter(([, , form]) => form !== "limit"));
  const distant = measured.filter((each) => largest([each]) > DISTANT_LIMIT * used);
  const scale = unit(format, distant.length ? used : largest(measured));
  const describe = ([{ dataIndex }]) => {
    const { dt, state, figures } = attempts[dataIndex];
    return [`${dt} · ${words(state)}`, measured.map(([label, figure]) => [label, (format === compact ? count : format)(figures[figure])])];
  };
  return {
    grid: { left: 16, right: 28, top: 40, bottom: 12, containLabel: true },
    legend: {
      top: 8, right: 12, icon: "roundRect", itemWidth: 10, itemHeight: 10, textStyle: { color: colour("muted") }, inactiveColor: colour("queued"),
      selected: Object.fromEntries(distant.map(([label]) => [label, false])),
    },
    xAxis: axis("category", null, { data: attempts.map(({ dt }) => dt) }),
    yAxis: axis("value", (value) => format(value * scale), { minInterval: 1, splitNumber: 4, boundaryGap: [0, "5%"] }),
    tooltip: tooltip("axis", describe),
    series: measured.map((each) => series(each, attempts, scale)),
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
    if (measured.every(([, , form]) => form === "limit")) return card(title, empty("This is not measured for this task."));
    charts[i].draw(() => options(format, measured, shown));
    return card(title, charts[i], headroom(all, shown.at(-1)));
  };
  const render = (items) => {
    if (!items.length) return h(".card", {}, empty("It has not run yet."));
    const attempts = items.map(withPublishedRows);
    shown = attempts.filter((each) => each.finished_at).toReversed();
    return [summary(attempts), h(".columns.even", {}, CHARTS.map(chartCard)), card("Attempts", table(COLUMNS, attempts))];
  };
  return h(".stack", {},
    heading({ title: task, trail: [link("#/pipelines", "Pipelines"), link(to.pipeline(pipeline), pipeline)] }),
    paged((cursor) => get(path`/pipelines/${pipeline}/tasks/${task}/attempts`, { cursor, limit: ATTEMPTS }), render, 5000, ["Newer", "Older"]));
}
