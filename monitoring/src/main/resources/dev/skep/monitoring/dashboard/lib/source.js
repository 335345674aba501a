import { h } from "./dom.js";

const KEYWORDS =
  "add|all|alter|and|as|between|by|case|cluster|create|cross|database|desc|distinct|distribute|drop|else|end|exists|from|full|" +
  "group|having|if|in|inner|insert|into|is|join|lateral|left|like|limit|not|null|on|or|order|outer|over|overwrite|partition|" +
  "partitioned|right|select|set|sort|stored|table|temporary|then|union|view|when|where|with";

const HIVEQL = new RegExp(
  String.raw`(?<comment>--.*)|(?<string>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|(?<name>\x60[^\x60]*\x60)|` +
    String.raw`(?<keyword>\b(?:${KEYWORDS})\b)|(?<number>\b\d+(?:\.\d+)?\b)`,
  "gi",
);

const YAML = /(?<comment>(?<!\S)#.*)|(?<keyword>(?<=^[ -]*)[\w.]+(?=:))|(?<string>\$\{[^}\n]*\})/gm;

function coloured(text, tokens) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(tokens)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    parts.push(text.slice(end, match.index), h("span", { "data-token": kind }, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

/** A long file has more parts than a call can take arguments. */
function block(selector, parts) {
  const element = h(selector, { tabindex: 0 });
  parts.forEach((part) => element.append(part));
  return element;
}

export const hiveQl = (text) => block("pre.source", coloured(text.trim(), HIVEQL));

/** With numbered lines. The one numbered `marked` stands out. */
export function yaml(text, marked) {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  // A mistake such as a missing bracket is found at the end, past the last line.
  const wrong = marked && Math.min(marked, lines.length);
  return block("pre.source.scroll", lines.map((line, i) => h(i + 1 === wrong ? "mark.line" : "span.line", {}, coloured(`${line}\n`, YAML))));
}
