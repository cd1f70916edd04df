// Draws what stays in view: the list of tables, the title, the save status, the labels and the warnings.

import { byId, element, state } from "./state.js";

export function drawOverview() {
  const { tables, kinds, labels, labelMeanings } = state.overview;
  const skipped = tables.filter((summary) => !kinds[summary.kind]);
  const listed = [...tables.filter((summary) => kinds[summary.kind]), ...skipped];
  state.order = listed.map((summary) => summary.number);
  for (const summary of listed) {
    if (summary === skipped[0]) byId("tables").append(element("li", { className: "divider" }, "Skipped as not data"));
    byId("tables").append(element("li", {}, tableButton(summary)));
  }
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
  const divider = byId("tables").querySelector(".divider");
  if (divider) divider.hidden = !byId("tables").querySelector(".divider ~ li:not([hidden])");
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
  byId("progress").textContent = `${tables.filter((table) => table.saved).length} of ${tables.length} saved`;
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

function tableButton({ number, title, source, table, certainty, saved }) {
  return element(
    "button",
    { id: `table-${number}`, value: number, title: source },
    element("span", {}, title || "(no text)"),
    element("span", { className: "facts" }, saved ? "✓ saved" : `${Math.round(certainty * 100)}%`),
    element("small", {}, `${source.split("/").findLast(Boolean)} · table ${table}`),
  );
}

function warningItem({ text, row }) {
  if (row === null) return element("li", {}, text);
  return element("li", {}, element("button", { value: row, title: "Show this row" }, "Show"), ` ${text}`);
}
