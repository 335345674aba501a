import { h } from "./dom.js";
import { announceChange } from "./live.js";

const NOTICE_MILLIS = 6000;

export function notify(text, state = "succeeded") {
  const notice = h("p.notice", { "data-state": state }, text);
  document.getElementById("notices").append(notice);
  setTimeout(() => notice.remove(), NOTICE_MILLIS);
}

/** The actions that await their answer, so that a second click sends nothing. */
const pending = new Set();

/** Does something at once, and tells how it went. `work` returns the news. */
export async function act(key, work) {
  if (pending.has(key)) return;
  pending.add(key);
  try {
    notify(await work());
    announceChange();
  } catch (error) {
    notify(error.message, "failed");
  } finally {
    pending.delete(key);
  }
}

/**
 * Asks first. `work` takes the form's data and returns the news; if it throws, the form stays open.
 * With `review`, the first press only shows what `work` would do: it gives { text, verb }, and no verb if there is nothing to do.
 */
export function ask({ title, text, body, verb, danger, review }, work) {
  const problem = h("p.problem", { role: "alert", hidden: true });
  const preview = h("p.callout", { role: "status", hidden: true });
  // The second half of a double click must not confirm what the first half has only just shown.
  const submit = h(danger ? "button.danger" : "button.primary", { onclick: (event) => event.detail > 1 && event.preventDefault() }, verb);
  let reviewed;
  const oninput = () => {
    reviewed = undefined;
    preview.hidden = true;
    submit.textContent = verb;
  };
  const onsubmit = async (event) => {
    event.preventDefault();
    const form = new FormData(event.target);
    const values = JSON.stringify([...form]);
    submit.disabled = true;
    problem.hidden = true;
    try {
      if (review && reviewed !== values) {
        const found = await review(form);
        Object.assign(preview, { textContent: found.text, hidden: false });
        submit.textContent = found.verb ?? verb;
        reviewed = found.verb && values;
      } else {
        notify(await work(form));
        announceChange();
        dialog.close();
      }
    } catch (error) {
      Object.assign(problem, { textContent: error.message, hidden: false });
    }
    submit.disabled = false;
  };
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    h("form", { onsubmit, oninput },
      h("h2", {}, title),
      h("p.muted", {}, text),
      body,
      preview,
      problem,
      h(".actions", {}, h("button", { type: "button", onclick: () => dialog.close() }, "Close"), submit)));
  document.body.appendChild(dialog).showModal();
}

export const field = (label, name, attributes) =>
  h("label.field", {}, label, h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes }));

export const choice = (label, name, options) =>
  h("label.field", {}, label, h("select", { name }, options.map(([value, text]) => h("option", { value }, text))));

export const tick = (label, name) => h("label.tick", {}, h("input", { type: "checkbox", name }), label);
