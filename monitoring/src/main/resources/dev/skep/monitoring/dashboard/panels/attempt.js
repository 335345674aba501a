import { get, path, to } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ABSENT, bytes, count, duration } from "../lib/format.js";
import { paged, region } from "../lib/live.js";
import { badge, callout, code, empty, facts, link, sampleTable, table } from "../lib/parts.js";
import { hiveQl } from "../lib/source.js";
import { log } from "./log.js";

const ACCOUNT = [
  ["rows_written", "written", "succeeded"],
  ["rows_rejected", "rejected", "failed"],
  ["rows_duplicate", "duplicates", "stale"],
  ["rows_skipped", "skipped", "queued"],
];

const UNPUBLISHED_ACCOUNT = [["rows_written", "not published", "queued"], ...ACCOUNT.slice(1)];

const CHECKS = [["Check", (each) => code(each.check)], ["Outcome", (each) => badge(each.outcome)], ["Found", (each) => each.detail, "prose"]];

const REJECTS = [
  ["Source", (each) => (each.line == null ? each.source : `${each.source}:${each.line}`)],
  ["Reason", (each) => each.reason, "prose"],
  ["Record", (each) => code(each.record)],
];

function account(figures, published) {
  if (figures.rows_rejected == null) {
    return facts([["Rows read", count(figures.rows_read)], [published ? "Rows written" : "Rows not published", count(figures.rows_written)]]);
  }
  const parts = published ? ACCOUNT : UNPUBLISHED_ACCOUNT;
  return h(".account", {},
    h(".meter", {}, parts.filter(([key]) => figures[key]).map(([key, , state]) => h("i", { "data-state": state, style: { flexGrow: figures[key] } }))),
    h("p", {},
      h("strong", {}, count(figures.rows_read)), " read = ",
      parts.map(([key, label, state], i) => [i > 0 && " + ", h("strong", { "data-state": state }, count(figures[key])), ` ${label}`])));
}

function rows({ attempt: { state, figures, engine }, may_have_published: partly, files, reads, writes }) {
  const published = state === "succeeded";
  const tableLink = (each) => link(to.table(each.table, engine), each.table);
  return [
    !published && callout(partly ? "It did not succeed, but may have published a part. Its log says how far it came." : "Nothing was published."),
    account(figures, published),
    files.total > 0 && sampleTable([["File read", (each) => each.location], ["Size", (each) => bytes(each.bytes), "number"]], files),
    reads.total > 0 &&
      sampleTable([["Table read", tableLink], ["Filter", (each) => code(each.predicate ?? "none")], ["Partitions", (each) => count(each.partitions), "number"]], reads),
    writes.total > 0 &&
      sampleTable([
        [published ? "Table written" : "Table staged", tableLink],
        ["Partition", (each) => each.partition || ABSENT],
        ["Rows", (each) => count(each.rows), "number"],
        ["Files", (each) => count(each.files || null), "number"],
        ["Size", (each) => bytes(each.bytes || null), "number"],
      ], writes),
  ];
}

export const peakMemory = ({ finished_at: ended, figures: { peak_memory_bytes: peak } }) => (ended && peak == null ? "not measured" : bytes(peak));

export function attemptFacts(attempt) {
  const { engine, figures } = attempt;
  const against = (format, value, limit) => (limit == null ? format(value) : `${format(value)} of ${format(limit)}`);
  return facts([
    ["Took", against(duration, figures.duration_millis, figures.timeout_millis)],
    ["Queued", duration(figures.queue_millis)],
    ["Peak memory", figures.peak_memory_bytes == null ? peakMemory(attempt) : against(bytes, figures.peak_memory_bytes, figures.memory_limit_bytes)],
    ["Spilled", bytes(figures.spilled_bytes)],
    ["Reducers", count(figures.reducers)],
    ["Engine", attempt.state === "succeeded" && attempt.message ? attempt.message.replace(/^Runs on /, "") : engine],
  ]);
}

/** The tabs of an attempt. */
export function attemptPanels(attempt) {
  const address = path`/attempts/${attempt.id}`;
  const ended = (make) => () => (attempt.finished_at ? make() : empty("This is shown when the attempt ends."));
  const detail = (render) => ended(() => region(() => get(address), render));
  return {
    Log: () => log(attempt.id, !attempt.finished_at),
    HiveQL: detail(({ statements }) => (statements.length ? hiveQl(statements.map((each) => each.trim()).join(";\n\n")) : empty("It ran no HiveQL."))),
    Rows: detail(rows),
    Checks: detail(({ checks }) => table(CHECKS, checks, "No check ran.")),
    Rejects: ended(() => paged((cursor) => get(`${address}/rejects`, { cursor, limit: 10 }), (items) => table(REJECTS, items, "It has no rejected rows."))),
  };
}
