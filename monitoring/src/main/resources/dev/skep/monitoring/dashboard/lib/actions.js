import { path, post, to, withQuery } from "./api.js";
import { act, ask, choice, field, tick } from "./dialog.js";
import { plural } from "./format.js";
import { region } from "./live.js";
import { table } from "./parts.js";

/** Goes to the run that an action started. */
function follow({ runs: [run] }) {
  if (!run) return "Every task has already succeeded.";
  location.hash = to.run(run.id);
  return `Started run ${run.id}.`;
}

export function run(pipeline, definition) {
  const names = Object.keys(definition.params);
  const body = [
    field("Period (dt)", "dt", { value: definition.latest_dt, required: true }),
    choice("Tasks", "task", [["", "All"], ...definition.tasks.map(({ name }) => [name, name])]),
    names.map((name) => field(`Parameter ${name}`, `param:${name}`, { placeholder: definition.params[name] })),
    tick("Force, even over a later period's table", "force"),
  ];
  ask({ title: `Run ${pipeline}`, text: "Runs one period, also if it has run before.", body, verb: "Run" }, async (form) =>
    follow(await post(path`/pipelines/${pipeline}/runs`, {
      dt: form.get("dt").trim(),
      tasks: form.getAll("task").filter(Boolean),
      params: Object.fromEntries(names.map((name) => [name, form.get(`param:${name}`)]).filter(([, value]) => value)),
      force: form.has("force"),
    })));
}

export function backfill(pipeline, definition) {
  const body = [
    field("From", "from", { placeholder: definition.latest_dt, required: true }),
    field("To", "to", { value: definition.latest_dt, required: true }),
    tick("Also rerun periods that have succeeded", "force"),
  ];
  ask({ title: `Backfill ${pipeline}`, text: "Runs a range of periods, both ends included.", body, verb: "Backfill" }, async (form) => {
    const range = { from: form.get("from").trim(), to: form.get("to").trim(), force: form.has("force") };
    const { runs } = await post(path`/pipelines/${pipeline}/backfill`, range);
    return runs.length ? `Started ${plural(runs.length, "run")}.` : "Every period has already succeeded.";
  });
}

export function refresh(pipeline) {
  const address = path`/pipelines/${pipeline}/refresh`;
  const columns = [
    ["Period", (task) => task.dt],
    ["Task", (task) => task.task],
    ["Why", (task) => (task.withheld ? `${task.reason} Not rerun: ${task.withheld}` : task.reason), "prose"],
  ];
  const body = region(() => post(address, { dry_run: true }), ({ stale }) => table(columns, stale, "Nothing is stale."));
  const text = "Reruns the tasks whose inputs or definition have changed since they ran.";
  ask({ title: `Refresh ${pipeline}`, text, body, verb: "Refresh" }, async () =>
    `Started ${plural((await post(address)).runs.length, "run")}.`);
}

export function setPaused(pipeline, paused) {
  act(async () => {
    await post(path`/pipelines/${pipeline}/${paused ? "pause" : "resume"}`);
    return `${paused ? "Paused" : "Resumed"} ${pipeline}.`;
  });
}

export function retry(id) {
  act(async () => follow(await post(path`/runs/${id}/retry`)));
}

export function cancel(id) {
  const text = "Its running tasks stop and publish nothing. What finished tasks wrote stays.";
  ask({ title: `Cancel run ${id}`, text, verb: "Cancel the run", danger: true }, async () => {
    await post(path`/runs/${id}/cancel`);
    return `Asked run ${id} to stop.`;
  });
}

const restored = ({ id, changes }) => `Restored ${plural(changes.length, "item")}. To undo this: skep restore --run ${id}`;

export function restoreRun(id) {
  const text = "Puts back all that this run replaced, and removes what it added.";
  const body = tick("Also undo what was written over it since", "force");
  ask({ title: `Undo the writes of run ${id}`, text, body, verb: "Restore", danger: true }, async (form) =>
    restored(await post(path`/runs/${id}/restore`, { force: form.has("force") })));
}

export function restoreTable(name, engine) {
  const text = "Puts back what the last write replaced, in the table and in its rejects.";
  const body = field("Period (dt)", "dt", { placeholder: "Empty for the last write to any" });
  ask({ title: `Restore ${name}`, text, body, verb: "Restore", danger: true }, async (form) =>
    restored(await post(withQuery(path`/tables/${name}/restore`, { engine }), { dt: form.get("dt").trim() || null })));
}
