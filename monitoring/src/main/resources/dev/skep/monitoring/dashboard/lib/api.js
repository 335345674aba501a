/** A template tag that escapes each value as one segment of a path. */
export function path(strings, ...values) {
  return String.raw({ raw: strings }, ...values.map(encodeURIComponent));
}

export function withQuery(address, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null && value !== ""));
  return query.size ? `${address}?${query}` : address;
}

async function call(address, options) {
  const response = await fetch(`api/v1${address}`, options).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.status === 401) location.reload();
  const body = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Error(body.error);
  return body;
}

export const get = (address, parameters) => call(withQuery(address, parameters));

export const post = (address, body = {}) =>
  call(address, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** The dashboard's own addresses. */
export const to = {
  pipeline: (name) => path`#/pipelines/${name}`,
  task: (pipeline, task) => path`#/pipelines/${pipeline}/tasks/${task}`,
  run: (id, task) => withQuery(path`#/runs/${id}`, { task }),
  // One that was skipped in advance has no run.
  period: ({ pipeline, run_id: id }) => (id ? to.run(id) : to.pipeline(pipeline)),
  table: (name, engine) => withQuery(path`#/tables/${name}`, { engine }),
};
