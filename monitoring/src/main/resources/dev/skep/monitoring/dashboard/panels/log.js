import { get, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { pageSignal } from "../lib/live.js";

const POLL_MILLIS = 1000;
const MOST_CHUNKS = 40;

/** An attempt's log from its last part on, followed while `going` is true. */
export function log(attemptId, going) {
  const signal = pageSignal();
  const view = h("pre.log", { role: "log", tabindex: 0 });
  const earlier = h("button", { hidden: true, onclick: () => restart() }, "Show from the start");
  const status = h("p.empty", { hidden: true });
  let offset;
  let timer;

  function restart() {
    clearTimeout(timer);
    earlier.hidden = true;
    view.replaceChildren();
    offset = 0;
    read();
  }

  async function read() {
    const asked = offset;
    try {
      const chunk = await get(path`/attempts/${attemptId}/log`, { offset });
      if (asked !== offset) return;
      const atEnd = view.scrollHeight - view.scrollTop - view.clientHeight < 30;
      if (chunk.text) view.append(chunk.text);
      if (view.childNodes.length > MOST_CHUNKS && view.textContent.length > MOST_CHUNKS << 18) view.firstChild.remove();
      if (atEnd && asked !== 0) view.scrollTop = view.scrollHeight;
      if (asked === undefined && chunk.offset > 0) earlier.hidden = false;
      offset = chunk.end;
      view.hidden = !chunk.size;
      status.hidden = chunk.size > 0;
      status.textContent = chunk.expired ? "Expired: the log was deleted for its age. To keep logs longer, raise retention.logs." : "It has logged nothing.";
      if (chunk.end < chunk.size || going) again(chunk.end < chunk.size ? 0 : POLL_MILLIS);
    } catch (error) {
      status.textContent = error.message;
      status.hidden = false;
      again(POLL_MILLIS);
    }
  }

  function again(wait) {
    timer = setTimeout(() => !signal.aborted && view.isConnected && read(), wait);
  }

  read();
  return [h(".pager", {}, earlier), view, status];
}
