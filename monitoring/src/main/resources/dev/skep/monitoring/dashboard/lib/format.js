export const ABSENT = "–";

const present = (format) => (value) => (value == null ? ABSENT : format(value));
const short = (number) => number.toLocaleString("en-US", { maximumFractionDigits: number < 100 ? 1 : 0 });

export const count = present((number) => number.toLocaleString("en-US"));

export const compact = present((number) => number.toLocaleString("en-US", { notation: "compact", maximumFractionDigits: 1 }));

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const words = (state) => state.replaceAll("_", " ");

/** The parameters and engine that a run was given; null if it is a plain run. */
export const variant = ({ params, engine }) =>
  [...Object.entries(params), ...(engine ? [["engine", engine]] : [])].map((pair) => pair.join("=")).join(" ") || null;

export const bytes = present((size) => {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(size, 1)) / 10));
  return `${short(size / 1024 ** power)} ${["B", "KB", "MB", "GB", "TB"][power]}`;
});

export const duration = present((millis) => {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (millis < 60_000) return `${short(millis / 1000)} s`;
  const seconds = Math.floor(millis / 1000);
  const [size, unit, smaller, smallerUnit] =
    seconds < 3600 ? [60, "m", 1, "s"] : seconds < 86_400 ? [3600, "h", 60, "m"] : [86_400, "d", 3600, "h"];
  const rest = Math.floor((seconds % size) / smaller);
  return `${Math.floor(seconds / size)}${unit}${rest ? ` ${rest}${smallerUnit}` : ""}`;
});

/** Of a run or attempt; null unless it has ended or `now` is given. */
export function elapsed({ started_at: start, finished_at: end }, now) {
  return start && (end ?? now) ? Math.max(0, new Date(end ?? now) - new Date(start)) : null;
}

export const dateTime = present((instant) =>
  new Date(instant).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" }));

export function relative(instant) {
  const seconds = (new Date(instant) - Date.now()) / 1000;
  const [size, unit] = [[86_400, "day"], [3600, "hour"], [60, "minute"]].find(([each]) => Math.abs(seconds) >= each) ?? [];
  if (!size) return seconds > 0 ? "within a minute" : "just now";
  return new Intl.RelativeTimeFormat("en").format(Math.trunc(seconds / size), unit);
}
