import { h } from "./dom.js";
import { announceChange } from "./live.js";

const NOTICE_MILLIS = 6000;

export function notify(text, state = "succeeded") {
  const notice = h("p.notice", { "data-state": state }, text);
  document.getElementById("notices").append(notice);
  setTimeout(() => notice.remove(), NOTICE_MILLIS);
}

/** Does something at once, and tells how it went. `work` returns the news. */
export async function act(work) {
  try {
    notify(await work());
    announceChange();
  } catch (error) {
    notify(error.message, "failed");
  }
}

/** Asks first. `work` takes the form's data and returns the news; if it throws, the form stays open. */
export function ask({ title, text, body, verb, danger }, work) {
  const problem = h("p.problem", { role: "alert", hidden: true });
  const submit = h(danger ? "button.danger" : "button.primary", {}, verb);
  const onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      notify(await work(new FormData(event.target)));
      announceChange();
      dialog.close();
    } catch (error) {
      problem.textContent = error.message;
      problem.hidden = false;
      submit.disabled = false;
    }
  };
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    h("form", { onsubmit },
      h("h2", {}, title),
      h("p.muted", {}, text),
      body,
      problem,
      h(".actions", {}, h("button", { type: "button", onclick: () => dialog.close() }, "Close"), submit)));
  document.body.appendChild(dialog).showModal();
}

export const field = (label, name, attributes) =>
  h("label.field", {}, label, h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes }));

export const choice = (label, name, options) =>
  h("label.field", {}, label, h("select", { name }, options.map(([value, text]) => h("option", { value }, text))));

export const tick = (label, name) => h("label.tick", {}, h("input", { type: "checkbox", name }), label);
