import { h, icon } from "./dom.js";

const KEY = "skep-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

function apply() {
  document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? (system.matches ? "dark" : "light");
  dispatchEvent(new Event("themechange"));
}

/** The theme follows the system's until this is pressed. */
export function themeButton() {
  const toggle = () => {
    localStorage.setItem(KEY, document.documentElement.dataset.theme === "dark" ? "light" : "dark");
    apply();
  };
  return h("button.theme", { onclick: toggle, "aria-label": "Light or dark" }, icon("theme"), h("span", {}, "Light or dark"));
}

/** The present value of one of the style sheet's colours. */
export function colour(name) {
  const probe = document.body.appendChild(h("span", { style: { color: `var(--${name})` } }));
  const value = getComputedStyle(probe).color;
  probe.remove();
  return value;
}

system.addEventListener("change", apply);
apply();
