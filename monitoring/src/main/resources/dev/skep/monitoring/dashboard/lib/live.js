import { h, nodes } from "./dom.js";

const changes = new EventTarget();
let page = new AbortController();

/** Stops all that the page on show has started. */
export function endPage() {
  page.abort();
  page = new AbortController();
}

export const pageSignal = () => page.signal;

/** Makes the regions that poll ask again now. */
export const announceChange = () => changes.dispatchEvent(new Event("change"));

/**
 * A part of the page that shows render(await load()), and is drawn again only when the data differs.
 * `every` is the time between polls in milliseconds, or a function from the data to that time, or 0 for none.
 */
export function region(load, render, every = 0) {
  const signal = pageSignal();
  const problem = h("p.problem", { role: "alert", hidden: true });
  const content = h(".region-content", {}, h(".skeleton", { "aria-busy": "true" }));
  const element = h(".region", {}, problem, content);
  let data;
  let shown;
  let timer;
  let latest = 0;

  async function update() {
    clearTimeout(timer);
    const turn = ++latest;
    let wait = typeof every === "function" ? 3000 : every;
    try {
      const loaded = await load();
      if (turn !== latest || signal.aborted) return;
      data = loaded;
      problem.hidden = true;
      const text = JSON.stringify(data);
      if (text !== shown) redraw();
      shown = text;
      if (typeof every === "function") wait = every(data);
    } catch (error) {
      if (turn !== latest) return;
      problem.textContent = error.message;
      problem.hidden = false;
      if (shown === undefined) content.replaceChildren();
    }
    if (wait) timer = setTimeout(poll, wait, wait);
  }

  /** Draws the same data again, for when something else that `render` looks at has changed. */
  function redraw() {
    if (data !== undefined) replace(content, render(data));
  }

  function poll(wait) {
    if (signal.aborted || !element.isConnected) return;
    if (document.hidden) timer = setTimeout(poll, wait, wait);
    else update();
  }

  if (every) changes.addEventListener("change", () => element.isConnected && update(), { signal });
  update();
  return Object.assign(element, { update, redraw });
}

/** Keeps each scrolled box where the reader left it. One marked data-end starts at its right end. */
function replace(content, children) {
  const before = [...content.querySelectorAll(".scroll")].map((box) => [box.scrollLeft, box.scrollTop]);
  content.replaceChildren(...nodes(children));
  content.querySelectorAll(".scroll").forEach((box, i) => {
    box.scrollTo(...(before[i] ?? ["end" in box.dataset ? box.scrollWidth : 0, 0]));
  });
}

/** A region over a paged list. `load` takes a cursor. */
export function paged(load, render, every = 0, [back, forward] = ["Previous", "Next"]) {
  let cursors = [null];
  const turn = (next) => () => {
    cursors = next;
    list.update();
  };
  const list = region(
    async () => ({ first: cursors.length === 1, page: await load(cursors.at(-1)) }),
    ({ first, page }) => [
      render(page.items),
      (!first || page.next) &&
        h(".pager", {},
          h("button", { disabled: first, onclick: turn(cursors.slice(0, -1)) }, back),
          h("button", { disabled: !page.next, onclick: turn([...cursors, page.next]) }, forward)),
    ],
    every,
  );
  return Object.assign(list, { restart: turn([null]) });
}
