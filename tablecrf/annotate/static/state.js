// What the page knows, and how it talks to the server. The labels themselves live in labels.jsonl.

export const state = {
  overview: null, // The list of tables, the labels and the kinds.
  page: null, // The open table, as the server last sent it.
  cursor: 0, // The selection runs from the anchor to the cursor.
  anchor: 0,
  moving: null, // The rows that wait for their new parent to be chosen.
  rangeError: null, // Stays until the ranges that were typed are mended.
};

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function selectedRows() {
  return { first: Math.min(state.anchor, state.cursor), last: Math.max(state.anchor, state.cursor) };
}

export function showError(message) {
  const shown = message ?? state.rangeError;
  Object.assign(byId("error"), { textContent: shown ?? "", hidden: !shown });
}

let queue = Promise.resolve();
let waiting = 0;

// Steps run one after another, so that keys typed ahead of the server act on the right rows.
export function enqueue(step) {
  const main = document.querySelector("main");
  waiting += 1;
  main.ariaBusy = "true";
  queue = queue
    .then(step)
    .catch((error) => showError(error.message))
    .finally(() => {
      waiting -= 1;
      main.ariaBusy = String(waiting > 0);
    });
}

export function hasStepsWaiting() {
  return waiting > 1;
}

// Each request says what the page shows, so that the server can refuse it if that is out of date.
export async function call(action, request = {}) {
  const shown = {
    run: state.overview?.run,
    number: state.page?.summary.number,
    layout: state.page?.layout,
    row: state.cursor,
    tidy: byId("tidy").checked,
  };
  const body = JSON.stringify({ ...shown, ...request });
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  const response = await fetch(action, options).catch(() => {
    throw new Error("Not saved: tablecrf annotate does not answer. Start it again, and reload this page.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(`Nothing was changed: ${answer.error}`);
  return answer;
}
