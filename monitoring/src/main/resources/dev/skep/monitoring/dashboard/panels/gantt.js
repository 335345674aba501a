import { axis, tooltip } from "../lib/chart.js";
import { count, duration, words } from "../lib/format.js";
import { colour } from "../lib/theme.js";

const ROW_PIXELS = 30;
const BAR_PIXELS = 16;

function bar(_, api) {
  const [left, middle] = api.coord([api.value(1), api.value(0)]);
  const width = Math.max(3, api.coord([api.value(2), api.value(0)])[0] - left);
  return {
    type: "rect",
    shape: { x: left, y: middle - BAR_PIXELS / 2, width, height: BAR_PIXELS, r: 4 },
    style: { fill: api.visual("color") },
  };
}

/** Draws a run's attempts, each after its wait for a slot, by time from the run's start. */
export function drawGantt(chart, { run, now, tasks, attempts }) {
  const rows = tasks.map(({ task }) => task);
  const since = (instant) => Math.max(0, new Date(instant) - new Date(run.started_at ?? run.created_at));
  const spans = attempts.flatMap((attempt) => {
    const [row, start] = [rows.indexOf(attempt.task), since(attempt.started_at)];
    const queued = Math.min(start, attempt.figures.queue_millis ?? 0);
    const own = { attempt, state: attempt.state, value: [row, start, since(attempt.finished_at ?? now)] };
    return queued > 20 ? [{ attempt, state: "queued", value: [row, start - queued, start] }, own] : [own];
  });
  const describe = ({ data: { attempt, state, value } }) => [
    attempt.task,
    [["State", words(state)], ["Attempt", count(attempt.number)], ["Took", duration(value[2] - value[1])]],
  ];
  chart.style.height = `${rows.length * ROW_PIXELS + 56}px`;
  chart.draw(() => {
    const colours = new Map(spans.map(({ state }) => [state, null]));
    colours.forEach((_, state) => colours.set(state, colour(state)));
    return {
      grid: { left: 16, right: 32, top: 12, bottom: 12, containLabel: true },
      xAxis: axis("value", duration, { min: 0, minInterval: 1, splitNumber: chart.clientWidth < 500 ? 3 : 6 }),
      yAxis: axis("category", null, { data: rows, inverse: true, axisLabel: { color: colour("text"), width: 140, overflow: "truncate" } }),
      tooltip: tooltip("item", describe),
      series: {
        type: "custom",
        renderItem: bar,
        encode: { x: [1, 2], y: 0 },
        data: spans.map((span) => ({ ...span, itemStyle: { color: colours.get(span.state) } })),
      },
    };
  });
}
