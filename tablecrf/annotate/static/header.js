// Draws what stays in view: the list of tables, the title, the save status, the labels and the warnings.

import { byId, element, state } from "./state.js";

export function drawOverview() {
  const { tables, kinds, labels, labelMeanings } = state.overview;
  const firstSkipped = tables.find((summary) => !kinds[summary.kind]);
  for (const summary of tables) {
    if (summary === firstSkipped) byId("tables").append(element("li", { className: "divider" }, "Skipped as not data"));
    byId("tables").append(element("li", {}, tableButton(summary)));
  }
  for (const [letter, name] of Object.entries(labels)) {
    const badge = element("b", { className: "badge" }, letter);
    const properties = { className: `label-${letter}`, value: letter, title: `The row ${labelMeanings[letter]}. Key: ${letter}` };
    byId("labels").append(element("button", properties, badge, ` ${name}`, element("small", {}, labelMeanings[letter])));
  }
}

export function drawHeader() {
  const { summary, doubts, warnings, canUndo } = state.page;
  const { tables, labelsFile } = state.overview;
  tables[summary.number] = summary;
  document.querySelector("nav [aria-current]")?.removeAttribute("aria-current");
  byId(`table-${summary.number}`).replaceWith(Object.assign(tableButton(summary), { ariaCurrent: "true" }));
  byId("progress").textContent = `${tables.filter((table) => table.saved).length} of ${tables.length} saved`;
  byId("title").textContent = byId("title").title = summary.title;
  byId("source").textContent = `· ${summary.source} · table ${summary.table}`;
  byId("status").textContent = summary.saved ? `✓ Saved in ${labelsFile}` : "The model's guess";
  byId("status").className = summary.saved ? "saved" : "";
  byId("doubts").textContent = `${doubts.length || "No"} doubtful ${doubts.length === 1 ? "row" : "rows"}`;
  byId("next").disabled = !doubts.length;
  byId("undo").disabled = !canUndo;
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
