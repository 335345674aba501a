import { get, to } from "../lib/api.js";
import { dismiss, resume, retry, skip } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { count, dateTime, variant, words } from "../lib/format.js";
import { pipelineList } from "../lib/lists.js";
import { region } from "../lib/live.js";
import { badge, card, code, heading, link, muted, sampleTable, time, whyStale } from "../lib/parts.js";

const named = (href, { pipeline, dt }) => [link(href, h("strong", {}, pipeline)), h("small", {}, dt)];
const period = (each) => named(to.period(each), each);
const note = (text, ...more) => h(".clamp", { title: more.length ? null : text }, text, more);

function progress({ tasks }) {
  const going = tasks.filter(({ state }) => ["running", "waiting", "retrying"].includes(state));
  return [
    h(".meter", {}, tasks.map(({ task, state }) => h("i", { "data-state": state, title: `${task}: ${words(state)}` }))),
    h("small", {}, going.map(({ task, note: why }) => (why ? `${task}: ${why}` : task)).join(", ")),
  ];
}

const remedy = (label, onclick) => h("button", { onclick }, label);

/** Retrying a period that is held up would fail again, so its button retries the period that holds it. */
function remedies(failure) {
  const { period: failed, cause, held_by: holder, retry: going } = failure;
  if (going) return link(to.run(going.id), badge("retrying"));
  if (holder) return remedy(holder.state === "failed" ? `Retry ${holder.dt}` : "Carry on", () => resume(holder));
  return h(".remedies", {},
    remedy("Retry", () => (cause ? retry(failed.run_id) : resume(failed))),
    variant(failure) ? remedy("Dismiss", () => dismiss(failed.run_id)) : remedy("Skip", () => skip(failed)));
}

function why({ cause, held_by: holder }) {
  if (holder) return note("Held up by ", link(to.period(holder), `${holder.pipeline} ${holder.dt}`));
  return cause && note(`${cause.task}: ${cause.note}`);
}

const TROUBLES = [
  ["broken", "Broken definitions", [
    ["Pipeline", (each) => link(to.pipeline(each.pipeline), h("strong", {}, each.pipeline))],
    ["Mistake", (each) => note(each.error), "prose"],
  ]],
  ["failed", "Failed", [
    ["Period", (each) => [period(each.period), variant(each) && h("small", {}, code(variant(each)))]],
    ["Cause", why, "prose wide"],
    ["", remedies, "number"],
  ]],
  ["late", "Late", [["Period", period], ["State", (each) => badge(each.state), "prose"], ["", (each) => remedy("Skip", () => skip(each)), "number"]]],
  ["stale", "Stale", [
    ["Period", (each) => [link(to.pipeline(each.pipeline), h("strong", {}, each.pipeline)), " ", muted(each.dt)]],
    ["Why", (each) => h(".why", {}, `${each.task}: `, whyStale(each)), "prose"],
  ]],
];

const ACTIVE = [
  ["Run", ({ run }) => named(to.run(run.id), run)],
  ["Progress", progress, "prose"],
  ["Started", ({ run }) => (run.started_at ? time(run.started_at) : badge(run.state)), "number wide"],
];

const UPCOMING = [
  ["Period", (each) => named(to.pipeline(each.pipeline), each)],
  ["Fires", (each) => [time(each.time), h("small", {}, dateTime(each.time))], "number"],
];

function tile(label, sample, state, caption) {
  return h(".tile", { "data-state": sample?.total ? state : null, role: "group", "aria-label": `${label} count` },
    h("span", {}, label), h("strong", {}, count(sample?.total)), h("small", {}, caption));
}

function render(overview) {
  const troubles = TROUBLES.filter(([key]) => overview[key]?.total);
  return [
    heading({ title: "Overview", subtitle: overview.project }),
    h(".tiles", {},
      tile("Running", overview.active, "running", "runs under way or queued"),
      tile("Failed", overview.failed, "failed", "periods to retry"),
      tile("Late", overview.late, "late", "periods past their deadline"),
      tile("Stale", overview.stale, "stale", "tasks whose inputs changed")),
    h(".columns", {},
      h(".stack", {},
        troubles.map(([key, title, columns]) => card(title, sampleTable(columns, overview[key]))),
        !troubles.length && card("Needs attention", h("p.empty", {}, overview.stale ? "Nothing is failed, late or stale." : "Nothing is failed or late. What is stale is not known yet."))),
      h(".stack", {},
        card("Running", sampleTable(ACTIVE, overview.active, "Nothing is running.")),
        card("Fires next", sampleTable(UPCOMING, overview.upcoming, "Nothing is scheduled.")))),
  ];
}

export default function () {
  return h(".stack", {}, region(() => get("/overview"), render, 2000), card("Pipelines", pipelineList()));
}
