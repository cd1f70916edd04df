// Turns keys and clicks into actions, and starts the page.

import * as actions from "./actions.js";
import { drawOverview, filterTables } from "./header.js";
import { followSelection, listenToResult } from "./result.js";
import { missingRowInView, pinHeaders, rowNumber } from "./source.js";
import { byId, call, enqueue, selectedRows, state } from "./state.js";

const ROWS_A_LEAP = 20;
const { act, select } = actions;

function labelStep(letter, advance) {
  const lost = state.lostSelections;
  return () => actions.label(letter, { advance, lost });
}

function stepForKey({ key, shiftKey, ctrlKey, metaKey, altKey, repeat }) {
  const letter = key.toUpperCase();
  if (ctrlKey || metaKey || altKey) return letter === "Z" && !altKey && !shiftKey ? actions.undo : null;
  if (Object.hasOwn(state.overview.labels, letter)) return labelStep(letter, true);
  const move = (to) => () => select(to(), { extend: shiftKey });
  const seen = state.page;
  return {
    ARROWUP: move(() => state.cursor - 1),
    ARROWDOWN: move(() => state.cursor + 1),
    PAGEUP: move(() => state.cursor - ROWS_A_LEAP),
    PAGEDOWN: move(() => state.cursor + ROWS_A_LEAP),
    HOME: move(() => 0),
    END: move(() => state.page.rowCount),
    ".": actions.nextDoubt,
    ARROWLEFT: () => actions.openNext(-1),
    ARROWRIGHT: () => actions.openNext(1),
    ENTER: () => (state.moving ? actions.chooseParent(state.cursor) : repeat || actions.accept(seen)),
    ESCAPE: actions.cancel,
    P: actions.toggleMove,
    U: actions.undo,
  }[letter];
}

// Keys label rows only while the focus is on nothing that has a use for them.
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isForControl = target.closest("input, select, dialog, #result-side") || (key === "Enter" && target.matches("button"));
  const step = state.page && !isForControl && !byId("column").open && stepForKey(event);
  if (!step) return;
  event.preventDefault();
  enqueue(step);
});

// A clicked button would keep the focus, and take the next Enter.
document.addEventListener("click", ({ detail, target }) => {
  if (detail && !target.closest("dialog, #result-side")) target.closest("button")?.blur();
});

// The second click of a double click would act on the next table, or on what the first has changed.
function onClick(id, makeStep) {
  byId(id).addEventListener("click", ({ detail, target }) => {
    const button = target.closest("button");
    if (button && detail < 2 && state.page) enqueue(makeStep(button));
  });
}

onClick("labels", (button) => labelStep(button.value, false));
for (const id of ["pieces", "mended"]) onClick(id, (button) => () => actions.open(Number(button.value)));
onClick("move", () => actions.toggleMove);
onClick("lift", () => () => act("parent", { ...selectedRows(), parent: null }));
onClick("join-up", () => () => act("join", { step: -1 }));
onClick("join-down", () => () => act("join", { step: 1 }));
onClick("split", () => () => act("join", { step: 0 }));
onClick("accept", () => {
  const seen = state.page;
  return () => actions.accept(seen);
});
onClick("warnings", (button) => async () => {
  showSide("source");
  await select(Number(button.value), { where: "centre" });
  byId("regions").querySelector(".cursor .marked")?.scrollIntoView({ block: "nearest", inline: "center" });
});
onClick("tables", (button) => () => {
  if (getComputedStyle(document.querySelector("nav")).position === "fixed") document.body.classList.remove("list-toggled");
  return actions.open(Number(button.value));
});
byId("undo").onclick = () => enqueue(actions.undo);
byId("search").oninput = filterTables;
addEventListener("beforeunload", (event) => state.unsaved.length && event.preventDefault());
byId("next").onclick = () => {
  showSide("source");
  enqueue(actions.nextDoubt);
};
byId("list").onclick = () => document.body.classList.toggle("list-toggled");
byId("tabs").onclick = ({ target }) => target.dataset.side && showSide(target.dataset.side);

// On a narrow screen only one side is in view.
function showSide(side) {
  byId("work").dataset.side = side;
  for (const tab of byId("tabs").children) tab.ariaPressed = String(tab.dataset.side === side);
  if (side === "result") followSelection();
}

// A menu that is being typed in keeps the focus, so that the rest of the word does not label rows.
// One that was used with the mouse gives it up, so that the next key does not change the kind.
let isTyping = false;
byId("regions").addEventListener("keydown", ({ key, target }) => {
  isTyping = true;
  if (key === "Escape") target.blur();
});
byId("regions").addEventListener("change", ({ target }) => {
  const request = { region: Number(target.dataset.region), kind: target.value };
  if (!isTyping) target.blur();
  enqueue(() => act("kind", request));
});

let isDragging = false;
byId("regions").addEventListener("mousedown", ({ target, shiftKey, button, detail }) => {
  isTyping = false;
  const tr = target.closest("tr[data-row]");
  if (!tr || button !== 0 || detail > 1) return;
  const row = rowNumber(tr);
  isDragging = !state.moving;
  enqueue(() => (state.moving ? actions.chooseParent(row) : select(row, { extend: shiftKey })));
});
byId("regions").addEventListener("mouseover", ({ target, buttons }) => {
  const tr = target.closest("tr[data-row]:not(.pinned)");
  if (!tr || buttons !== 1 || !isDragging) return;
  const row = rowNumber(tr);
  enqueue(() => select(row, { extend: true }));
});
document.addEventListener("mouseup", () => (isDragging = false));

let isFetchingRows = false;
byId("regions").addEventListener("scroll", () => {
  if (isFetchingRows || !missingRowInView()) return;
  isFetchingRows = true;
  enqueue(() => actions.showMoreRows().finally(() => (isFetchingRows = false)));
});

byId("preview").addEventListener("click", ({ target }) => {
  const tr = target.closest("tr[data-origin]");
  if (tr) enqueue(() => select(Number(tr.dataset.origin), { where: "centre" }));
});

byId("ranges").onchange = ({ target }) => {
  const ranges = target.value;
  target.blur();
  enqueue(() => actions.setRanges(ranges));
};
byId("ranges").onkeydown = ({ key, target }) => {
  if (key !== "Escape") return;
  actions.cancel();
  target.blur();
};

listenToResult(act);
new ResizeObserver(pinHeaders).observe(byId("regions"));

enqueue(async () => {
  state.overview = await call("overview");
  drawOverview();
  const remembered = state.overview.tables.find(({ id }) => `#${encodeURIComponent(id)}` === location.hash);
  await actions.open(remembered?.number ?? state.order[0]);
});
