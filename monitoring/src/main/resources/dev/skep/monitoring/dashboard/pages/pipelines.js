import { h } from "../lib/dom.js";
import { pipelineList } from "../lib/lists.js";
import { heading, searchBox } from "../lib/parts.js";

export default function () {
  const search = searchBox("Find a pipeline", () => list.restart());
  const list = pipelineList(() => search.value.trim());
  return h(".stack", {}, heading({ title: "Pipelines", actions: search }), h(".card", {}, list));
}
