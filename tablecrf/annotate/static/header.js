// Draws what stays in view: the list of tables, the title, the save status, the labels and the warnings.

import { byId, element, state } from "./state.js";

const MOST_MENDED = 4;

// A table stays under its heading until the page is loaded again, so that the list does not jump.
const HEADINGS = { check: "To check", sure: "Sure", skipped: "Not extracted" };

export function drawOverview() {
  const { tables, labels, labelMeanings } = state.overview;
  const listed = Object.keys(HEADINGS).flatMap((verdict) => tables.filter((summary) => summary.verdict === verdict));
  state.order = listed.map((summary) => summary.number);
  listed.forEach((summary, at) => {
    const isFirst = summary.verdict !== listed[at - 1]?.verdict;
    if (isFirst) byId("tables").append(element("li", { className: `divider ${summary.verdict}` }, HEADINGS[summary.verdict]));
    byId("tables").append(element("li", { className: summary.verdict }, tableButton(summary)));
  });
  for (const [letter, name] of Object.entries(labels)) {
    const badge = element("b", { className: "badge" }, letter);
    const properties = { className: `label-${letter}`, value: letter, title: `The row ${labelMeanings[letter]}. Key: ${letter}` };
    byId("labels").append(element("button", properties, badge, ` ${name}`, element("small", {}, labelMeanings[letter])));
  }
}

// Leaves the tables in the list that have every word that was typed.
export function filterTables() {
  const words = byId("search").value.toLowerCase().split(" ");
  for (const { number, title, source, table, columns } of state.overview.tables) {
    const text = `${title} ${source} table ${table} ${columns}`.toLowerCase();
    byId(`table-${number}`).parentNode.hidden = !words.every((word) => text.includes(word));
  }
  for (const divider of byId("tables").querySelectorAll(".divider")) {
    divider.hidden = !byId("tables").querySelector(`.divider ~ li.${divider.classList[1]}:not(.divider, [hidden])`);
  }
}

export function drawStatus() {
  const { saved } = state.page.summary;
  const isSaving = state.unsaved.length > 0;
  const settled = saved ? `✓ Saved in ${state.overview.labelsFile}` : "The model's guess";
  byId("status").textContent = isSaving ? "Saving…" : settled;
  byId("status").className = saved && !isSaving ? "saved" : "";
  byId("undo").disabled = !state.page.canUndo && !isSaving;
}

export function drawHeader() {
  const { summary, doubts, warnings, pieces } = state.page;
  const { tables } = state.overview;
  tables[summary.number] = summary;
  document.querySelector("nav [aria-current]")?.removeAttribute("aria-current");
  byId(`table-${summary.number}`).replaceWith(Object.assign(tableButton(summary), { ariaCurrent: "true" }));
  const toCheck = tables.filter((table) => table.verdict === "check").length;
  byId("progress").textContent = `${toCheck} to check · ${tables.filter((table) => table.saved).length} of ${tables.length} saved`;
  byId("title").textContent = byId("title").title = summary.title;
  byId("source").textContent = `· ${summary.source} · table ${summary.table}`;
  drawStatus();
  byId("doubts").textContent = `${doubts.length || "No"} doubtful ${doubts.length === 1 ? "row" : "rows"}`;
  byId("next").disabled = !doubts.length;
  byId("pieces").hidden = !pieces.length;
  const others = pieces.map(({ table, number }) => element("button", { value: number }, `table ${table}`));
  byId("pieces").replaceChildren("The result is the whole table. Its other rows are in", ...others);
  byId("warnings").replaceChildren(...warnings.map(warningItem));
}

// The other tables that have learnt from the one that was corrected, with their new verdicts.
export function drawMended({ mended, tables }) {
  for (const summary of tables) {
    state.overview.tables[summary.number] = summary;
    byId(`table-${summary.number}`).replaceWith(tableButton(summary));
  }
  drawHeader();
  const buttons = mended.slice(0, MOST_MENDED).flatMap((number) => {
    const { source, table } = state.overview.tables[number];
    return [" ", element("button", { value: number }, `${source.split("/").findLast(Boolean)} · table ${table}`)];
  });
  const count = mended.length === 1 ? "1 other table" : `${mended.length} other tables`;
  byId("mended").replaceChildren(`The correction has mended ${count}:`, ...buttons, mended.length > MOST_MENDED ? " …" : "");
  byId("mended").hidden = !mended.length;
}

function tableButton({ number, title, source, table, verdict, saved }) {
  return element(
    "button",
    { id: `table-${number}`, value: number, title: source },
    element("span", {}, title || "(no text)"),
    verdict === "skipped" ? element("span") : element("b", { className: `verdict ${verdict}` }, verdict),
    element("small", {}, `${saved ? "✓ saved · " : ""}${source.split("/").findLast(Boolean)} · table ${table}`),
  );
}

function warningItem({ text, row }) {
  if (row === null) return element("li", {}, text);
  return element("li", {}, element("button", { value: row, title: "Show this row" }, "Show"), ` ${text}`);
}
