// What a person can do. Each action is a step for `enqueue`, whether a key or a click has asked for it.

import { drawHeader, drawMended, drawStatus } from "./header.js";
import { drawResult, followSelection } from "./result.js";
import { keepingPlace } from "./scrolling.js";
import { drawSelection, drawSource, drawUnsaved, drawnRows, missingRowInView, revealCursor, rowNumber } from "./source.js";
import { byId, call, inTurn, selectedRows, showError, state } from "./state.js";

const PAUSE_MS = 400;
let pause, teacher;

function load(action, request) {
  return inTurn(async () => {
    const page = await call(action, request);
    draw(page);
    if (action === "show") byId("mended").hidden ||= page.summary.number !== teacher;
    else askWhatIsMended(page);
  });
}

// Only once the person pauses, since the other tables have to be read again.
function askWhatIsMended({ hasPupils, summary: { number } }) {
  if (number === teacher) clearTimeout(pause);
  teacher = number;
  if (hasPupils) pause = setTimeout(() => call("mended", { number }).then(drawMended, () => {}), PAUSE_MS);
}

// The rows that were in view stay where they are. The server says if the selection has moved.
function draw(page) {
  const { summary, rowCount, selection } = page;
  const isOtherTable = summary.number !== state.page?.summary.number;
  state.page = page;
  if (isOtherTable || selection === null) {
    Object.assign(state, { cursor: 0, anchor: 0, moving: null, rangeError: null });
    for (const id of ["regions", "preview"]) byId(id).scrollTo(0, 0);
  }
  if (selection === null) state.lostSelections += 1;
  else if (selection) Object.assign(state, { cursor: selection[0], anchor: selection[1], moving: null });
  for (const end of ["cursor", "anchor"]) state[end] = Math.min(state[end], rowCount - 1);
  drawHeader();
  keepingPlace(byId("regions"), drawnRows, rowNumber, drawSource);
  drawResult();
  drawSelection();
  if (isOtherTable) {
    history.replaceState(null, "", `#${encodeURIComponent(summary.id)}`);
    byId(`table-${summary.number}`).scrollIntoView({ block: "nearest" });
  }
}

export async function act(action, request = {}) {
  await load(action, request);
  showError(null);
  await select(state.cursor, { extend: true });
}

export async function select(row, { extend = false, where = "nearest" } = {}) {
  state.cursor = Math.max(0, Math.min(row, state.page.rowCount - 1));
  if (!extend) state.anchor = state.cursor;
  const [first, stop] = state.page.window;
  if (state.cursor < first || state.cursor >= stop) await load("show");
  drawSelection();
  revealCursor(where);
  followSelection();
}

// A long table comes in windows. When rows that are left out come into view, their window is fetched.
export async function showMoreRows() {
  for (let missing = missingRowInView(); missing; ) {
    const { row, top } = missing;
    const scrolled = byId("regions").scrollTop;
    await inTurn(async () => {
      const page = await call("show", { row });
      const since = byId("regions").scrollTop - scrolled;
      draw(page);
      const tr = drawnRows().find((each) => rowNumber(each) === row);
      if (tr) byId("regions").scrollTop += tr.getBoundingClientRect().top - top + since;
    });
    const next = missingRowInView();
    missing = next?.row === row ? null : next;
  }
}

export function open(number) {
  return act("show", { number, row: 0 });
}

// The table that stands so many places further down the list.
export async function openNext(step) {
  const number = state.order[state.order.indexOf(state.page.summary.number) + step];
  if (number !== undefined) await open(number);
}

// Shows the label at once, and saves it meanwhile. `lost` is `state.lostSelections` as the person saw it.
export async function label(letter, { advance, lost }) {
  if (lost !== state.lostSelections) throw new Error("No row was labelled: the one that was selected is outside the new cells.");
  const given = { ...selectedRows(), label: letter };
  state.moving = null;
  state.unsaved.push(given);
  showError(null);
  drawUnsaved();
  drawStatus();
  inTurn(async () => {
    try {
      const page = await call("label", given);
      state.unsaved.shift();
      draw(page);
      askWhatIsMended(page);
      followSelection();
    } catch (error) {
      state.unsaved.shift();
      draw({ ...state.page, selection: undefined });
      showError(error.message);
    }
  });
  await select(advance ? given.last + 1 : state.cursor, { extend: !advance });
}

export function nextDoubt() {
  const { doubts } = state.page;
  return select(doubts.find((row) => row > state.cursor) ?? doubts[0] ?? state.cursor, { where: "centre" });
}

// `seen` is the page that was in view when the person asked. No other may be accepted in its place.
export async function accept(seen) {
  if (state.rangeError) throw new Error(`${state.rangeError}. Mend the cells to take, or press Esc, before you accept.`);
  if (seen.summary.number !== state.page.summary.number) return;
  await act("accept");
  await openNext(1);
}

export async function undo() {
  await load("undo");
  showError(null);
  await select(state.cursor, { extend: true, where: "centre" });
}

export async function setRanges(ranges) {
  state.rangeError = null;
  try {
    await act("ranges", { ranges, ...selectedRows() });
  } catch (error) {
    state.rangeError = error.message;
    byId("ranges").value = ranges;
    throw error;
  }
}

export function toggleMove() {
  state.moving = state.moving ? null : selectedRows();
  drawSelection();
}

// Finishes a move. The rows that were moved are selected again, to show where they went.
export async function chooseParent(parent) {
  const { first, last } = state.moving;
  Object.assign(state, { moving: null, anchor: last, cursor: first });
  drawSelection();
  await act("parent", { first, last, parent });
}

export function cancel() {
  Object.assign(state, { moving: null, rangeError: null });
  byId("ranges").value = byId("ranges").defaultValue;
  showError(null);
  drawSelection();
}
