import { get, to } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { runList } from "../lib/lists.js";
import { paged } from "../lib/live.js";
import { badge, heading, link, table, tabs, time } from "../lib/parts.js";

const EVENT_COLUMNS = [
  ["Event", (event) => badge(event.kind)],
  ["Run", (event) => link(to.run(event.run_id, event.task), `${event.pipeline} ${event.dt}`)],
  ["What happened", (event) => h(".clamp", { title: event.message }, event.message), "prose wide"],
  ["When", (event) => time(event.time), "number"],
];

function events() {
  return paged(
    (cursor) => get("/events", { cursor, limit: 25 }),
    (items) => table(EVENT_COLUMNS, items, "Nothing has failed or been late."),
    3000,
    ["Newer", "Older"],
  );
}

export default function () {
  return h(".stack", {}, heading({ title: "Runs" }), h(".card", {}, tabs({ "All runs": () => runList(), Incidents: events })));
}
