import { get, to, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { paged, region } from "../lib/live.js";
import { code, heading, link, muted, searchBox, table } from "../lib/parts.js";

function engineChoice(engine) {
  const onchange = ({ target }) => (location.hash = withQuery("#/tables", { engine: target.value }));
  return region(() => get("/engines"), ({ items }) =>
    items.length > 1 &&
    h("select", { "aria-label": "Engine", onchange }, items.map((name) => h("option", { selected: name === engine }, name))));
}

export default function (query) {
  const engine = query.get("engine");
  const columns = [
    ["Table", (each) => (each.refusal ? h("strong", {}, each.name) : link(to.table(each.name, engine), h("strong", {}, each.name)))],
    ["Partitioned by", (each) => (each.partitioned_by.length ? code(each.partitioned_by.join(", ")) : muted(each.refusal ?? "nothing"))],
    ["Columns", (each) => count(each.refusal ? null : each.columns), "number"],
  ];
  const search = searchBox("Find a table", () => list.restart());
  const list = paged(
    (cursor) => get("/tables", { cursor, engine, search: search.value.trim() }),
    (items) => table(columns, items, search.value ? "No table has such a name." : "There are no tables yet."),
  );
  return h(".stack", {}, heading({ title: "Tables", actions: [engineChoice(engine), search] }), h(".card", {}, list));
}
