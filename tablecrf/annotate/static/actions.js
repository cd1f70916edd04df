// What a person can do. Each action is a step for `enqueue`, whether a key or a click has asked for it.

import { drawHeader } from "./header.js";
import { drawResult, followSelection } from "./result.js";
import { gapsInView, keepingPlace } from "./scrolling.js";
import { drawSelection, drawSource, drawnRows, revealCursor, rowNumber } from "./source.js";
import { byId, call, selectedRows, showError, state } from "./state.js";

// Sends a request and draws the answer. The rows that were in view stay where they are.
async function load(action, request) {
  const before = state.page;
  state.page = await call(action, request);
  const { summary, layout, rowCount } = state.page;
  const isOtherTable = summary.number !== before?.summary.number;
  if (isOtherTable || layout !== before.layout) {
    Object.assign(state, { cursor: 0, anchor: 0, moving: null, rangeError: null });
    for (const id of ["regions", "preview"]) byId(id).scrollTo(0, 0);
  }
  state.cursor = Math.min(state.cursor, rowCount - 1);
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

// A long table comes in windows. When the view reaches the end of one, the next is fetched.
export async function showMoreRows() {
  const [first, stop] = state.page.window;
  const rows = drawnRows();
  const gaps = gapsInView(byId("regions"));
  const isAt = (tr, number) => rows.includes(tr) && rowNumber(tr) === number;
  const isEmptyRegion = (gap) => !gap.previousSibling && !gap.nextSibling;
  const startOf = (gap) => Number(gap.closest("[data-start]").dataset.start);
  const above = gaps.some((gap) => isAt(gap.nextSibling, first) || (isEmptyRegion(gap) && startOf(gap) < first));
  const below = gaps.some((gap) => isAt(gap.previousSibling, stop - 1) || (isEmptyRegion(gap) && startOf(gap) >= stop));
  if (above !== below) await load("show", { row: above ? first : stop });
}

export async function open(number) {
  if (state.overview.tables[number]) await act("show", { number, row: 0 });
}

export async function label(letter, { advance }) {
  const { first, last } = selectedRows();
  state.moving = null;
  await act("label", { first, last, label: letter });
  if (advance) await select(last + 1);
}

export function nextDoubt() {
  const { doubts } = state.page;
  return select(doubts.find((row) => row > state.cursor) ?? doubts[0] ?? state.cursor, { where: "centre" });
}

// `seen` is the page that was in view when the person asked. No other may be accepted in its place.
export async function accept(seen) {
  if (state.rangeError) throw new Error(`${state.rangeError}. Mend the cells to take, or press Esc, before you accept.`);
  if (seen.summary.number !== state.page.summary.number || seen.layout !== state.page.layout) return;
  await act("accept");
  await open(state.page.summary.number + 1);
}

export async function undo() {
  await load("undo");
  showError(null);
  const [first, last] = state.page.undone;
  state.anchor = Math.min(last, state.page.rowCount - 1);
  await select(first, { extend: true, where: "centre" });
}

export async function setRanges(ranges) {
  state.rangeError = null;
  try {
    await act("ranges", { ranges });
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
