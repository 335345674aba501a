import { get, path, to } from "../lib/api.js";
import * as actions from "../lib/actions.js";
import { chart } from "../lib/chart.js";
import { h, icon, nodes } from "../lib/dom.js";
import { dateTime, duration, elapsed, variant, words } from "../lib/format.js";
import { region } from "../lib/live.js";
import { badge, button, callout, card, code, empty, facts, heading, link, muted, problem, tabs } from "../lib/parts.js";
import { attemptFacts, attemptPanels } from "../panels/attempt.js";
import { drawGantt } from "../panels/gantt.js";

const POLL_MILLIS = 1000;

/** A run that has ended can still be retried or restored. */
const ENDED_POLL_MILLIS = 3000;

/** Redraws a box only when its key changes, so that a poll disturbs no reading, selection or click. */
function slot(selector = ".slot") {
  const element = h(selector);
  let shown;
  const show = (key, render) => {
    if (JSON.stringify(key) !== shown) element.replaceChildren(...nodes(render()));
    shown = JSON.stringify(key);
  };
  return Object.assign(element, { show });
}

const going = (run) => run && !run.finished_at;

const isUndone = (task) => task.state === "undone";

/** The buttons that deal with a run whose work is missing from its period. */
function remedies({ run, tasks, period, held_by: holder, later }) {
  if (period?.state === "skipped") return button("restore", "Undo the skip", () => actions.unskip(period));
  if (going(later) || later?.state === "succeeded") return null;
  if (["succeeded", "skipped"].includes(run.state)) {
    return tasks.some(isUndone) && button("refresh", "Run it again", () => actions.retry(run.id));
  }
  return [
    period && period.state !== "succeeded" && button("skip", "Skip", () => actions.skip(period)),
    holder
      ? button("refresh", holder.state === "failed" ? `Retry ${holder.dt}` : "Carry on", () => actions.resume(holder), "primary")
      : button("refresh", "Retry from the failure", () => actions.retry(run.id), "primary"),
  ];
}

function top(detail) {
  const { run, tasks, restores } = detail;
  return heading({
    title: `${run.pipeline} ${run.dt}`,
    trail: [link("#/pipelines", "Pipelines"), link(to.pipeline(run.pipeline), run.pipeline), muted(`Run ${run.id}`)],
    badges: badge(run.cancel_requested && going(run) ? "cancelling" : run.state === "succeeded" && tasks.some(isUndone) ? "undone" : run.state),
    actions: going(run)
      ? button("cancel", "Cancel", () => actions.cancel(run.id), "danger")
      : [
          restores.length > 0
            ? button("restore", "Undo the restore", () => actions.undoRestore(run.id))
            : tasks.some(({ state }) => state === "succeeded") && button("restore", "Restore", () => actions.restoreRun(run.id)),
          remedies(detail),
        ],
  });
}

/** What has become of the run and its period since it ended. */
function sequel({ run, tasks, period, held_by: holder, later }) {
  const undone = Map.groupBy(tasks.filter(isUndone), ({ note }) => note);
  return [
    [...undone].map(([note, some]) => callout(`What ${some.map(({ task }) => task).join(", ")} wrote has been taken back. ${note}`)),
    period?.state === "skipped" && callout("This period is skipped: it will never have data, and nothing waits for it."),
    holder && run.state === "failed" && callout("It is held up by ", link(to.period(holder), `${holder.pipeline} ${holder.dt}`), ". Retrying or skipping that period carries this one on."),
    later && callout(`This period ${going(later) ? "is being" : "has been"} run again, in `, link(to.run(later.id), `run ${later.id}`), ". ", badge(later.state)),
  ];
}

function summary({ run, now, tasks }) {
  return facts([
    ["Started by", run.origin],
    ["Started", dateTime(run.started_at)],
    ["Took", duration(elapsed(run, now))],
    ["Tasks", `${tasks.filter(({ state }) => state === "succeeded").length} of ${tasks.length} succeeded`],
    variant(run) && ["With", code(variant(run))],
  ]);
}

function advice({ advice: items, unexamined }) {
  return [
    items.map((each) =>
      h(".advice", {}, icon("advice"),
        h("div", {}, h("p", {}, h("strong", {}, `${each.task}: `), each.finding), h("p.muted", {}, each.remedy)),
        code(each.rule))),
    unexamined.map((reason) => empty(`Not fully examined. ${reason}`)),
    !items.length && h("p.note", {}, "Its figures give no cause for advice."),
  ];
}

function taskButton(task, attempt, chosen, choose) {
  const percent = attempt?.finished_at ? null : attempt?.percent_done;
  return h("button", { "aria-current": chosen && "true", "aria-label": `${task.task}: ${words(task.state)}`, onclick: choose },
    h("i.cell", { "data-state": task.state }),
    h("span", {}, task.task),
    muted(percent == null ? (attempt?.finished_at ? duration(elapsed(attempt)) : words(task.state)) : `${percent}%`));
}

export default function (id, query) {
  const [head, since, numbers, causes, doctor] = [slot(), slot(), slot(), slot(), slot()];
  const [list, pane] = [slot(".task-list"), slot(".task-pane")];
  const gantt = chart("Gantt chart", ({ data }) => choose(data.attempt.task, data.attempt.id));
  const body = [head, since, numbers, causes, card("Timeline", gantt), doctor, h(".card.split", {}, list, pane)];
  let detail;
  let chosen = { task: query.get("task") };
  let tab;
  let ended = false;

  function choose(task, attempt) {
    chosen = { task, attempt };
    history.replaceState(null, "", to.run(id, task));
    showTask();
  }

  function showTask() {
    const { run, tasks, attempts } = detail;
    const telling = (state) => tasks.find((each) => each.state === state);
    const task = tasks.find((each) => each.task === chosen.task) ?? telling("failed") ?? telling("upstream_failed") ?? telling("running") ?? tasks[0];
    const tries = (name) => attempts.filter((each) => each.task === name);
    const attempt = tries(task.task).find((each) => each.id === chosen.attempt) ?? tries(task.task).at(-1);
    list.show([task.task, tasks, attempts], () =>
      tasks.map((each) => taskButton(each, tries(each.task).at(-1), each === task, () => choose(each.task))));
    pane.show([task, attempt?.id, attempt?.state], () => [
      h("header", {},
        h(".title", {}, h("h2", {}, task.task), attempt && code(attempt.type), badge(attempt?.finished_at && task.attempt_id !== attempt.id ? attempt.state : task.state)),
        h(".actions", {},
          task.attempts > 1 && tries(task.task).map((each) =>
            h("button", { "aria-pressed": String(each === attempt), onclick: () => choose(task.task, each.id) }, `Attempt ${each.number}`)),
          link(to.task(run.pipeline, task.task), "History"))),
      task.note && task.state !== "failed" && h("p.note", {}, task.note),
      attempt ? [attemptFacts(attempt), tabs(attemptPanels(attempt), tab, (title) => (tab = title))] : empty("It has not started."),
    ]);
  }

  function show(latest) {
    detail = latest;
    const { run, tasks } = detail;
    const own = tasks.filter(({ state }) => state === "failed");
    const failed = own.length ? own : tasks.filter(({ state }) => state === "upstream_failed").slice(0, 1);
    // The clock alone changes nothing that these show, and a redraw could swallow a click.
    const standing = [run, detail.period, detail.held_by, detail.later, detail.restores, !going(run) && tasks];
    head.show(standing, () => top(detail));
    since.show(standing, () => sequel(detail));
    numbers.show(going(run) ? detail : standing, () => summary(detail));
    causes.show(failed, () => failed.map((each) => problem(`${each.task}: ${each.note}`)));
    doctor.show(run.finished_at, () => run.finished_at && card("Doctor", region(() => get(path`/runs/${id}/advice`), advice)));
    if (!ended) drawGantt(gantt, detail);
    ended = !going(run);
    showTask();
  }

  const load = async () => {
    const latest = await get(path`/runs/${id}`);
    show(latest);
    return true;
  };
  return region(load, () => body, () => (ended ? ENDED_POLL_MILLIS : POLL_MILLIS));
}
