import { path, post, to, withQuery } from "./api.js";
import { act, ask, choice, field, tick } from "./dialog.js";
import { plural } from "./format.js";
import { region } from "./live.js";
import { table, whyStale } from "./parts.js";

/** Goes to the run that an action started. */
function follow({ runs: [run, ...others] }) {
  if (!run) return "There is nothing left to run.";
  location.hash = to.run(run.id);
  return `Started run ${run.id}${others.length ? `, and ${plural(others.length, "run")} of other periods` : ""}.`;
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
  // The end follows the start until it is typed, so that a range is never longer than was asked for.
  let endTyped = false;
  const body = [
    field("From", "from", { value: definition.latest_dt, required: true, oninput: ({ target }) => endTyped || (target.form.elements.to.value = target.value) }),
    field("To", "to", { value: definition.latest_dt, required: true, oninput: () => (endTyped = true) }),
    tick("Also rerun periods that have succeeded", "force"),
  ];
  const call = (form, dryRun) =>
    post(path`/pipelines/${pipeline}/backfill`, { from: form.get("from").trim(), to: form.get("to").trim(), force: form.has("force"), dry_run: dryRun });
  const review = async (form) => {
    const { periods } = await call(form, true);
    if (!periods) return { text: "No period of this range needs a run." };
    return { text: `This runs ${plural(periods, "period")}, from ${form.get("from")} to ${form.get("to")}.`, verb: `Start ${plural(periods, "run")}` };
  };
  const text = `Runs a range of periods, both ends included. The latest period is ${definition.latest_dt}.`;
  ask({ title: `Backfill ${pipeline}`, text, body, verb: "Count the runs", review }, async (form) =>
    `Started ${plural((await call(form, false)).runs.length, "run")}.`);
}

export function refresh(pipeline) {
  const address = path`/pipelines/${pipeline}/refresh`;
  const isLeft = (task) => task.withheld;
  const columns = [
    ["Period", (task) => task.dt],
    ["Task", (task) => (task.pipeline === pipeline ? task.task : `${task.pipeline}.${task.task}`)],
    ["Why", whyStale, "prose"],
  ];
  const body = region(() => post(address, { dry_run: true }), ({ stale }) => [
    table(columns, stale, "Nothing is stale."),
    stale.some(isLeft) && tick("Keep the results that are left as they are, and stop listing them", "accept"),
  ]);
  const text = "Reruns the tasks whose inputs or definition have changed since they ran, and those of other pipelines that they read.";
  ask({ title: `Refresh ${pipeline}`, text, body, verb: "Refresh" }, async (form) => {
    const { stale, runs } = await post(address, { accept: form.has("accept") });
    const left = stale.filter(isLeft).length;
    const rest = left ? ` ${form.has("accept") ? "Accepted" : "Left stale:"} ${plural(left, "task")}.` : "";
    return `Started ${plural(runs.length, "run")}.${rest}`;
  });
}

export function skip({ pipeline, dt }) {
  const text = "Says that this period will never have data. It stops being failed or late, and the periods that it holds up go on without it.";
  ask({ title: `Skip ${pipeline} ${dt}`, text, verb: "Skip the period", danger: true }, async () => {
    const { periods: [period], runs } = await post(path`/pipelines/${pipeline}/skip`, { dt });
    if (period.state !== "skipped") throw new Error("It has succeeded, so it is not skipped.");
    return `Skipped ${pipeline} ${dt}.${runs.length ? ` Started ${plural(runs.length, "run")} that it held up.` : ""}`;
  });
}

export function unskip({ pipeline, dt }) {
  act(`unskip ${pipeline} ${dt}`, async () => {
    await post(path`/pipelines/${pipeline}/skip`, { dt, undo: true });
    return `${pipeline} ${dt} is no longer skipped.`;
  });
}

export function setPaused(pipeline, paused) {
  const address = path`/pipelines/${pipeline}/${paused ? "pause" : "resume"}`;
  act(address, async () => {
    await post(address);
    return `${paused ? "Paused" : "Resumed"} ${pipeline}.`;
  });
}

export function retry(id) {
  const address = path`/runs/${id}/retry`;
  act(address, async () => follow(await post(address)));
}

/** Retries a period by its name, which works even if its runs have expired. */
export function resume({ pipeline, dt }) {
  act(`resume ${pipeline} ${dt}`, async () => follow(await post(path`/pipelines/${pipeline}/runs`, { dt, resume: true })));
}

export function dismiss(id) {
  const address = path`/runs/${id}/dismiss`;
  act(address, async () => {
    await post(address);
    return `Dismissed run ${id}.`;
  });
}

const CANCELLING = "Running tasks stop and publish nothing. What finished tasks wrote stays.";

export function cancel(id) {
  ask({ title: `Cancel run ${id}`, text: CANCELLING, verb: "Cancel the run", danger: true }, async () => {
    await post(path`/runs/${id}/cancel`);
    return `Asked run ${id} to stop.`;
  });
}

export function cancelAll(pipeline) {
  ask({ title: `Cancel all queued and running runs of ${pipeline}`, text: CANCELLING, verb: "Cancel them all", danger: true }, async () =>
    `Asked ${plural((await post(path`/pipelines/${pipeline}/cancel`)).cancelled, "run")} to stop.`);
}

const CHANGES_NAMED = 4;

function restored({ id, changes }) {
  const named = changes.slice(0, CHANGES_NAMED).map(({ table: name, partition, removed }) =>
    `${removed ? "Removed" : "Restored"} ${partition ? `${partition} of ${name}` : name}.`);
  const more = changes.length > CHANGES_NAMED ? [`And ${plural(changes.length - CHANGES_NAMED, "more change")}.`] : [];
  return [...named, ...more, `To undo this: skep restore --run ${id}`].join("\n");
}

export function restoreRun(id) {
  const text = "Puts back all that this run replaced, and removes what it added.";
  const body = tick("Also undo what was written over it since", "force");
  ask({ title: `Undo the writes of run ${id}`, text, body, verb: "Restore", danger: true }, async (form) =>
    restored(await post(path`/runs/${id}/restore`, { force: form.has("force") })));
}

export function undoRestore(id) {
  const text = "Puts back what this run had written before the restore.";
  const body = tick("Also undo what was written over it since", "force");
  ask({ title: `Undo the restore of run ${id}`, text, body, verb: "Undo the restore", danger: true }, async (form) =>
    restored(await post(path`/runs/${id}/restore`, { undo: true, force: form.has("force") })));
}

/** `partition` is the one that the user has chosen, if any. */
export function restoreTable({ name, partition_columns: columns }, engine, partition) {
  const text = "Puts back what the last write replaced, in the table and in its rejects.";
  const body = columns.length > 0 && field("Partition", "dt", { value: partition, placeholder: "Empty for the last write to any" });
  ask({ title: `Restore ${name}`, text, body, verb: "Restore", danger: true }, async (form) =>
    restored(await post(withQuery(path`/tables/${name}/restore`, { engine }), { dt: form.get("dt")?.trim() || null })));
}
