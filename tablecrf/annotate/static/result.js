// The result side: the preview, its downloads, the command that gives the same, and the dialog for a column.

import { byId, call, element, enqueue, inTurn, selectedRows, state } from "./state.js";
import { keepingPlace, reveal } from "./scrolling.js";

const COPIED_MILLISECONDS = 1500;
const preview = byId("preview");
const records = () => [...preview.querySelectorAll("tr[data-origin]")];

export function drawResult() {
  keepingPlace(preview, records, (tr) => tr.dataset.origin, () => {
    preview.innerHTML = state.page.preview;
    preview.querySelectorAll("section").forEach(addControls);
  });
  byId("reset-columns").hidden = !state.page.hasColumnSettings;
  drawCommand();
}

// Marks the records that come from the selected rows, and shows the one at the cursor or the next after it.
export function followSelection() {
  const { first, last } = selectedRows();
  const rows = records();
  const origin = (tr) => Number(tr.dataset.origin);
  for (const tr of rows) tr.classList.toggle("followed", first <= origin(tr) && origin(tr) <= last);
  const own = rows.find((tr) => origin(tr) === state.cursor);
  const nearest = own ?? rows.find((tr) => origin(tr) > state.cursor && tr.closest("[data-part=records]"));
  if (nearest) reveal(preview, nearest, "centre");
  if (own) drawCommand(Number(own.closest("section").dataset.table));
}

// Of several tables, the command is for the one that was last downloaded or had a row selected.
let commandTable = 0;

function drawCommand(table = commandTable) {
  const { commands } = state.page;
  commandTable = table < commands.length ? table : 0;
  byId("command-bar").hidden = !commands.length;
  byId("command-name").textContent = commands.length > 1 ? commands[commandTable].name : "The same";
  byId("command").textContent = commands[commandTable]?.[byId("format").value] ?? "";
}

function addControls(section) {
  const table = Number(section.dataset.table);
  const totals = section.dataset.part === "totals";
  const exported = (format) => inTurn(() => call("export", { table, totals, format }));
  const copyButton = element("button", { title: "Copy all rows, to paste in a spreadsheet" }, "Copy");
  copyButton.onclick = () => enqueue(async () => copy(copyButton, await exported("clipboard")));
  const downloads = (totals ? ["csv"] : ["csv", "sql"]).map((format) => {
    const onclick = () => enqueue(async () => download(table, format, await exported(format)));
    return element("button", { onclick, title: `Download all rows as ${format.toUpperCase()}` }, `↓ ${format.toUpperCase()}`);
  });
  section.querySelector("h3").append(element("span", { className: "exports" }, copyButton, ...downloads));
  section.querySelectorAll("th").forEach((th, at) => {
    th.replaceChildren(element("button", { onclick: () => openColumn(table, at) }, ...th.childNodes));
  });
}

// `flavours` has a text for each media type.
async function copy(button, flavours) {
  const blobs = Object.entries(flavours).map(([type, text]) => [type, new Blob([text], { type })]);
  await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), COPIED_MILLISECONDS);
}

function download(table, format, { name, text }) {
  const link = element("a", { download: name, href: URL.createObjectURL(new Blob([text])) });
  link.click();
  URL.revokeObjectURL(link.href);
  byId("format").value = format;
  drawCommand(table);
}

let editedColumn;

function openColumn(table, at) {
  const { name, chosenType } = state.page.columns[table][at];
  editedColumn = { table, column: name };
  const types = state.overview.types.map((type) => new Option(type, type));
  byId("column-type").replaceChildren(new Option("as its values suggest", ""), ...types);
  byId("column-type").value = chosenType ?? "";
  byId("column-title").textContent = `Column ${name}`;
  byId("column-name").value = name;
  byId("column-error").hidden = true;
  byId("column").showModal();
  byId("column-name").select();
}

// `act` sends an edit and redraws the page.
export function listenToResult(act) {
  byId("column").querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    const request = { ...editedColumn, name: byId("column-name").value, type: byId("column-type").value };
    enqueue(async () => {
      if (!byId("column").open) return; // The second click of a double click.
      try {
        await act("column", request);
        byId("column").close();
        preview.focus({ preventScroll: true });
      } catch (error) {
        Object.assign(byId("column-error"), { textContent: error.message, hidden: false });
      }
    });
  };
  byId("column-cancel").onclick = () => byId("column").close();
  byId("reset-columns").onclick = () => enqueue(() => act("reset-columns"));
  byId("tidy").onchange = () => enqueue(() => act("show"));
  byId("format").onchange = () => drawCommand();
  byId("copy-command").onclick = ({ target }) => enqueue(() => copy(target, { "text/plain": byId("command").textContent }));
}
