import { get, path, to, withQuery } from "../lib/api.js";
import { restoreTable } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { ABSENT, bytes, count } from "../lib/format.js";
import { graph } from "../lib/graph.js";
import { paged, region } from "../lib/live.js";
import { button, card, code, empty, heading, link, muted, table } from "../lib/parts.js";

/** Each look opens a session on the engine, so these are slow to repeat; an action repeats them at once. */
const POLL_MILLIS = 60_000;

function schema({ detail, lineage }) {
  const sources = (column) => lineage.columns.filter((edge) => edge.to === `${detail.name}.${column.name}`).map((edge) => edge.from);
  const columns = [
    ["Column", (each) => h("strong", {}, each.name)],
    ["Type", (each) => code(each.type)],
    ["From", (each) => muted(each.partition ? "partition column" : [...new Set(sources(each))].join(", ") || ABSENT), "prose"],
  ];
  return table(columns, [...detail.columns, ...detail.partition_columns.map((each) => ({ ...each, partition: true }))]);
}

function partitionTable(items, chosen, choose) {
  const largest = Math.max(1, ...items.map((each) => each.bytes));
  const writer = (id) => (/^\d+$/.test(id) ? link(to.run(id), `run ${id}`) : muted(id ?? ABSENT));
  const columns = [
    ["Partition", (each) => h("button.link", { "aria-current": each.partition === chosen && "true", onclick: () => choose(each.partition) }, each.partition || "the whole table")],
    ["", (each) => h(".size", {}, h("i", { style: { width: `${(100 * each.bytes) / largest}%` } })), "wide"],
    ["Size", (each) => bytes(each.bytes), "number"],
    ["Files", (each) => count(each.files), "number"],
    ["Written by", (each) => writer(each.written_by), "wide"],
  ];
  return table(columns, items, "It has no partitions.");
}

function sample({ columns, partition, rows }) {
  const cell = (value) => (value === null ? h("span.null", {}, "NULL") : value);
  return [partition && h("p.note", {}, code(partition)), table(columns.map((name, i) => [name, (row) => cell(row[i]), "value"]), rows, "It has no rows.")];
}

function lineageGraph({ drawing, tables }, name, engine) {
  if (!tables.length) return empty("No pipeline moves rows between it and another table.");
  return graph(drawing, (id) => {
    const task = tables.find((edge) => edge.to === id)?.task;
    return { href: to.table(id, engine), current: id === name, caption: task ? task.slice(task.lastIndexOf(".") + 1) : "source" };
  });
}

export default function (name, query) {
  const engine = query.get("engine");
  const address = path`/tables/${name}`;
  const detail = get(address, { engine });
  const lineage = get(`${address}/lineage`);
  let partition;
  const rows = region(() => get(`${address}/rows`, { engine, partition, limit: 10 }), sample, POLL_MILLIS);
  const choose = (chosen) => {
    partition = chosen;
    rows.update();
    partitions.redraw();
    head.redraw();
    rows.scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  const partitions = paged((cursor) => get(`${address}/partitions`, { engine, cursor, limit: 10 }), (items) => partitionTable(items, partition, choose), POLL_MILLIS);
  const top = (found) =>
    heading({
      title: found.name,
      trail: [link(withQuery("#/tables", { engine }), "Tables")],
      actions: found.restorable && button("restore", partition ? `Restore ${partition}` : "Restore", () => restoreTable(found, engine, partition)),
    });
  const head = region(() => detail, top);
  return region(() => detail, (found) => [
    head,
    h(".columns.even", {},
      card("Schema", region(async () => ({ detail: found, lineage: await lineage.catch(() => ({ columns: [] })) }), schema)),
      card("Partitions", partitions)),
    card("Sample rows", rows),
    card("Lineage", region(() => lineage, (data) => lineageGraph(data, found.name, engine))),
  ]);
}
