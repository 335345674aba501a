import { h, icon } from "./lib/dom.js";
import { endPage } from "./lib/live.js";
import { themeButton } from "./lib/theme.js";
import { empty } from "./lib/parts.js";

const PAGES = [
  [/^\/?$/, "overview", "Overview"],
  [/^\/pipelines$/, "pipelines", "Pipelines"],
  [/^\/pipelines\/([^/]+)$/, "pipeline", "Pipelines"],
  [/^\/pipelines\/([^/]+)\/tasks\/([^/]+)$/, "task", "Pipelines"],
  [/^\/runs$/, "runs", "Runs"],
  [/^\/runs\/(\d+)$/, "run", "Runs"],
  [/^\/tables$/, "tables", "Tables"],
  [/^\/tables\/([^/]+)$/, "table", "Tables"],
];

const links = [
  ["Overview", "#/", "overview"],
  ["Pipelines", "#/pipelines", "pipeline"],
  ["Runs", "#/runs", "run"],
  ["Tables", "#/tables", "table"],
].map(([name, href, picture]) => h("a", { href, "aria-label": name }, icon(picture), h("span", {}, name)));

async function show() {
  const address = location.hash;
  const [path, query] = address.slice(1).split("?");
  const [pattern, file, section] = PAGES.find(([candidate]) => candidate.test(path)) ?? [];
  const page = file && (await import(`./pages/${file}.js`));
  if (address !== location.hash) return;
  endPage();
  links.forEach((link) => (link.ariaCurrent = link.ariaLabel === section ? "page" : null));
  const content = page
    ? page.default(...path.match(pattern).slice(1).map(decodeURIComponent), new URLSearchParams(query))
    : empty("There is no such page.");
  document.querySelector("main").replaceChildren(content);
  scrollTo(0, 0);
}

document.querySelector("nav").append(...links);
document.querySelector("aside").append(themeButton());
addEventListener("hashchange", show);
show();
