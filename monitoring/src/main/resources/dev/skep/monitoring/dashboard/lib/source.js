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
  const block = h("pre.source");
  [...parts, text.slice(end)].forEach((part) => block.append(part));
  return block;
}

export const hiveQl = (text) => coloured(text.trim(), HIVEQL);

export const yaml = (text) => coloured(text, YAML);
