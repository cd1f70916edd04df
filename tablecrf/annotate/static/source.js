// Draws the source side: each region's kind and rows, the selection, and what the selected row is.

import { byId, element, hasStepsWaiting, selectedRows, state } from "./state.js";
import { reveal } from "./scrolling.js";

// Header rows, and the first column, stay put only while they leave room for the rest. Chosen by eye.
const PINNED_HEIGHT = 0.35;
const PINNED_WIDTH = 0.7;
// In pixels. Browsers draw nothing that is much taller than the second.
const ROW_HEIGHT = 28;
const TALLEST_PAGE = 15_000_000;

export function rowNumber(tr) {
  return Number(tr.closest("[data-start]").dataset.start) + Number(tr.dataset.row);
}

export function drawnRows() {
  return [...byId("regions").querySelectorAll("tr[data-row]")];
}

export function drawSource() {
  const { regions, wholeRange } = state.page;
  const views = byId("regions").children;
  // The views are kept, since a menu that was replaced would lose the focus and what is being typed in it.
  while (views.length > regions.length) byId("regions").lastChild.remove();
  while (views.length < regions.length) byId("regions").append(emptyRegion(views.length));
  regions.forEach((region, at) => drawRegion(views[at], region));
  drawUnsaved();
  sizeGaps();
  pinHeaders();
  const ranges = regions.map((region) => region.range).join(", ");
  byId("ranges").defaultValue = ranges === wholeRange ? "" : ranges;
  byId("ranges").placeholder = "all, or A1:C9, E1:G9";
  if (!state.rangeError && document.activeElement !== byId("ranges")) byId("ranges").value = byId("ranges").defaultValue;
}

export function drawUnsaved() {
  for (const tr of state.unsaved.length ? drawnRows() : []) {
    const at = rowNumber(tr);
    const given = state.unsaved.findLast(({ first, last }) => first <= at && at <= last);
    if (!given) continue;
    tr.classList.replace(`label-${letterOf(tr)}`, `label-${given.label}`);
    tr.classList.add("unsaved");
    tr.querySelector(".badge").textContent = given.label;
  }
}

// Rows that are left out take their room, so that the scrollbar stands for the whole table.
function sizeGaps() {
  const height = Math.min(ROW_HEIGHT, TALLEST_PAGE / state.page.rowCount);
  for (const gap of byId("regions").querySelectorAll(".gap")) gap.style.height = `${gap.dataset.count * height}px`;
}

// The first row that should be in view but has not been fetched, and where its top is.
export function missingRowInView() {
  const view = byId("regions").getBoundingClientRect();
  for (const gap of byId("regions").querySelectorAll(".gap")) {
    const box = gap.getBoundingClientRect();
    if (box.bottom <= view.top || box.top >= view.bottom) continue;
    const height = box.height / gap.dataset.count;
    const hidden = Math.max(0, Math.floor((view.top - box.top) / height));
    const first = Number(gap.closest("[data-start]").dataset.start) + Number(gap.dataset.from);
    return { row: first + hidden, top: box.top + hidden * height };
  }
  return null;
}

function emptyRegion(at) {
  const { kinds, kindMeanings } = state.overview;
  const describe = (kind) => `${kind}: ${kindMeanings[kind]}${kinds[kind] ? "" : " (skipped)"}`;
  const menu = element("select", { ariaLabel: "Kind" }, ...Object.keys(kinds).map((kind) => new Option(describe(kind), kind)));
  menu.dataset.region = at;
  const field = element("label", { className: "field" }, element("b"), menu, element("span", { className: "facts" }));
  return element("div", {}, element("div", { className: "kind" }, field), element("div"));
}

function drawRegion(view, { range, kind, start, html }) {
  const [name, menu, note] = view.querySelector("label").children;
  name.textContent = `${range} is`;
  if (!hasStepsWaiting() || document.activeElement !== menu) menu.value = kind;
  note.textContent = kind === "horizontal" ? "shown with its columns as rows" : "";
  view.className = state.overview.kinds[kind] ? "" : "skipped";
  view.dataset.start = start;
  view.lastChild.innerHTML = html;
}

// CSS keeps rows and columns in place, but must be told how much stands above them or to their left.
export function pinHeaders() {
  const scroller = byId("regions");
  for (const view of scroller.children) {
    const row = view.querySelector("tr[data-row]");
    if (!row) continue;
    const [place, label] = [...row.cells].map((cell) => cell.getBoundingClientRect().width);
    const stub = view.querySelector("thead td:nth-child(2)").offsetWidth;
    const rows = [view.querySelector("thead tr"), ...view.querySelectorAll("tr.label-H")];
    const heights = rows.map((tr) => tr.getBoundingClientRect().height);
    const barHeight = view.firstChild.offsetHeight;
    view.style.setProperty("--place", `${place}px`);
    view.style.setProperty("--label", `${place + label}px`);
    view.classList.toggle("pinned-stub", place + label + stub < scroller.clientWidth * PINNED_WIDTH);
    pinRows(rows, heights, barHeight, scroller.clientHeight * PINNED_HEIGHT);
  }
}

// A later header takes the place of the one before it. Of a tall one, the lowest rows stay.
function pinRows([ruler, ...headers], [rulerHeight, ...heights], barHeight, room) {
  ruler.style.setProperty("--top", `${barHeight}px`);
  let start = 0;
  headers.forEach((tr, at) => {
    tr.classList.remove("pinned");
    if (tr.nextSibling === headers[at + 1]) return;
    let [first, height] = [at, heights[at]];
    while (first > start && height + heights[first - 1] <= room) height += heights[--first];
    let top = barHeight + rulerHeight;
    for (let each = first; each <= at && height <= 2 * room; each += 1) {
      headers[each].classList.add("pinned");
      headers[each].style.setProperty("--top", `${top}px`);
      top += heights[each];
    }
    start = at + 1;
  });
}

export function drawSelection() {
  const { first, last } = selectedRows();
  for (const tr of drawnRows()) {
    const at = rowNumber(tr);
    const isSelected = String(first <= at && at <= last);
    if (tr.ariaSelected !== isSelected) tr.ariaSelected = isSelected;
    tr.classList.toggle("cursor", at === state.cursor);
  }
  const tr = byId("regions").querySelector(".cursor");
  byId("regions").classList.toggle("choosing", Boolean(state.moving));
  byId("move").textContent = state.moving ? "Cancel the move" : "Move under…";
  byId("selection").className = state.moving ? "asking" : "";
  if (state.moving) byId("selection").textContent = "Now click the row that it belongs under.";
  else if (first < last) byId("selection").textContent = `${last - first + 1} rows are selected.`;
  else if (tr) byId("selection").textContent = describeRow(tr);
  if (tr) enableTreeButtons(tr, first === last);
}

export function revealCursor(where) {
  const tr = byId("regions").querySelector(".cursor");
  if (tr) reveal(byId("regions"), tr, where);
}

function letterOf(tr) {
  return tr.querySelector(".badge").textContent;
}

function describeRow(tr) {
  const place = tr.firstChild.textContent;
  const noun = /\d/.test(place) ? "Row" : "Column";
  const [tie, doubt] = [tr.querySelector(".tie"), tr.querySelector(".doubt")];
  let text = `${noun} ${place} ${state.overview.labelMeanings[letterOf(tr)]}${tie ? `, ${tie.textContent}` : ""}.`;
  if (doubt) text += " It is in doubt: give it a label to settle it.";
  return text;
}

function enableTreeButtons(tr, isOneRow) {
  const tie = tr.querySelector(".tie");
  const isJoined = Boolean(tie?.matches(".join"));
  byId("move").disabled = !state.moving && isOneRow && !"DAG".includes(letterOf(tr));
  byId("lift").disabled = isOneRow && (!tie || isJoined);
  byId("join-up").disabled = byId("join-down").disabled = !isOneRow || !"DAGN".includes(letterOf(tr));
  byId("split").disabled = !isOneRow || !isJoined;
}
