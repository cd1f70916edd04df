// What the page knows, and how it talks to the server. The labels themselves live in labels.jsonl.

export const state = {
  overview: null, // The list of tables, the labels and the kinds.
  page: null, // The open table, as the server last sent it.
  cursor: 0, // The selection runs from the anchor to the cursor.
  anchor: 0,
  moving: null, // The rows that wait for their new parent to be chosen.
  order: [], // The numbers of the tables, as the list has them.
  unsaved: [], // The labels that are shown already, and that the server has yet to answer.
  lostSelections: 0, // Goes up when new ranges leave the selected rows out.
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

let waiting = 0;

// Gives a function that runs steps one after another. The page is busy while any of them waits.
function makeQueue() {
  let last = Promise.resolve();
  return (step) => {
    const main = document.querySelector("main");
    waiting += 1;
    main.ariaBusy = "true";
    const done = last.then(step);
    last = done
      .catch(() => {})
      .finally(() => {
        waiting -= 1;
        main.ariaBusy = String(waiting > 0);
      });
    return done;
  };
}

// What a person does waits in one queue, so that keys typed ahead act on the right rows. Requests wait in
// another, so that a label can be shown, and the next one given, while the server is still saving.
const inSteps = makeQueue();
export const inTurn = makeQueue();

export function enqueue(step) {
  inSteps(step).catch((error) => showError(error.message));
}

// A step and its request count as two.
export function hasStepsWaiting() {
  return waiting > 2;
}

// Undo takes back only this tab's changes, also after a reload.
const tab = (sessionStorage.tab ??= crypto.randomUUID());

// Each request says what the page shows, so that the server can refuse it if that is out of date.
export async function call(action, request = {}) {
  const shown = {
    tab,
    number: state.page?.summary.number,
    layout: state.page?.layout,
    row: state.cursor,
    tidy: byId("tidy").checked,
  };
  const body = JSON.stringify({ ...shown, ...request });
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  const response = await fetch(action, options).catch(() => {
    throw new Error("Not saved: tablecrf annotate does not answer. Start it again, and open the address that it prints.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(`Nothing was changed: ${answer.error}`);
  return answer;
}
