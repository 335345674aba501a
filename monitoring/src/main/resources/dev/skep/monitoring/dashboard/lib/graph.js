import { h, svg } from "./dom.js";

const SMALLEST_FIT = 0.7;

/** Draws a graph that the server has laid out. `describe` gives each node's { href, caption, state, current }. */
export function graph(drawing, describe) {
  const picture = svg("svg", { class: "graph", viewBox: `0 0 ${drawing.width} ${drawing.height}` },
    svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" },
      svg("path", { d: "M0 0L8 4L0 8z" })));
  Object.assign(picture.style, { maxWidth: `${drawing.width}px`, minWidth: `${drawing.width * SMALLEST_FIT}px` });

  const lines = drawing.edges.map(({ points }) =>
    svg("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" "), "marker-end": "url(#arrow)" }));
  const light = (id) => () =>
    drawing.edges.forEach((edge, i) => lines[i].classList.toggle("lit", edge.from === id || edge.to === id));

  const boxes = drawing.nodes.map(({ id, x, y, width, height }) => {
    const { href, caption, state, current } = describe(id);
    return svg("a", { href, "aria-label": id, "data-state": state, "aria-current": current && "true", onpointerenter: light(id), onpointerleave: light() },
      svg("rect", { x, y, width, height, rx: 9 }),
      svg("circle", { cx: x + 16, cy: y + 35, r: 4 }),
      svg("text", { x: x + 12, y: y + 21, class: "name" }, id),
      svg("text", { x: x + 26, y: y + 39, class: "caption" }, caption));
  });
  picture.append(...lines, ...boxes);
  return h(".scroll.canvas", { tabindex: 0 }, picture);
}
