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

function top({ run, later }) {
  const mendable = !["succeeded", "skipped"].includes(run.state) && !going(later) && later?.state !== "succeeded";
  return heading({
    title: `${run.pipeline} ${run.dt}`,
    trail: [link("#/pipelines", "Pipelines"), link(to.pipeline(run.pipeline), run.pipeline), muted(`Run ${run.id}`)],
    badges: badge(run.cancel_requested && going(run) ? "cancelling" : run.state),
    actions: going(run)
      ? button("cancel", "Cancel", () => actions.cancel(run.id), "danger")
      : [
          button("restore", "Restore", () => actions.restoreRun(run.id)),
          mendable && button("refresh", "Retry from the failure", () => actions.retry(run.id), "primary"),
        ],
  });
}

/** What has become of the run's period since. */
function sequel({ later }) {
  return later && callout(going(later) ? "This period is being run again, in " : "This period has been run again, in ", link(to.run(later.id), `run ${later.id}`), ". ", badge(later.state));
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
    const task = tasks.find((each) => each.task === chosen.task) ?? telling("failed") ?? telling("running") ?? tasks[0];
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
    const failed = tasks.filter(({ state }) => state === "failed");
    head.show([run, detail.later], () => top(detail));
    since.show(detail.later, () => sequel(detail));
    numbers.show(going(run) ? detail : run, () => summary(detail));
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
