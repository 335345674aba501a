import * as echarts from "../vendor/echarts.js";
import { h } from "./dom.js";
import { pageSignal } from "./live.js";
import { colour } from "./theme.js";

/** An ECharts chart that follows its box's size and the theme. `draw` takes a function that gives its options. */
export function chart(label, onclick) {
  const element = h(".chart", { role: "img", "aria-label": label });
  let instance;
  let options;
  const paint = () => {
    if (!options || !element.clientWidth) return;
    if (!instance) {
      instance = echarts.init(element);
      instance.on("click", onclick);
    }
    instance.resize();
    instance.setOption({ animation: false, textStyle: { fontFamily: getComputedStyle(element).fontFamily }, ...options() }, true);
  };
  const signal = pageSignal();
  const observer = new ResizeObserver(paint);
  observer.observe(element);
  addEventListener("themechange", paint, { signal });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    instance?.dispose();
  });
  const draw = (next) => {
    options = next;
    paint();
  };
  return Object.assign(element, { draw });
}

export function axis(type, formatter, more = {}) {
  return {
    type,
    axisLabel: { color: colour("muted"), formatter, hideOverlap: true, fontSize: 11 },
    axisLine: { show: type === "category", lineStyle: { color: colour("line") } },
    axisTick: { show: false },
    splitLine: { show: type === "value", lineStyle: { color: colour("line") } },
    ...more,
  };
}

/** `describe` gives a title and [label, value] pairs. They go in as nodes: the library's own tooltips are markup. */
export function tooltip(trigger, describe) {
  return {
    trigger,
    confine: true,
    backgroundColor: colour("card"),
    borderColor: colour("line"),
    textStyle: { color: colour("text"), fontSize: 12 },
    formatter: (point) => {
      const [title, pairs] = describe(point);
      return h(".tip", {}, h("strong", {}, title), pairs.map(([label, value]) => h("div", {}, h("span.muted", {}, label), value)));
    },
  };
}
