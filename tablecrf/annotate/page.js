// The server holds the labels and draws the tables. This holds only the selection.

const ROWS_A_LEAP = 20;
const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");

let overview; // The list of tables, the labels and the kinds.
let page; // The open table.
let cursor = 0;
let anchor = 0;
let queue = Promise.resolve();
let waiting = 0;

// Steps run one after another, so that keys typed ahead of the server act on the right rows.
function enqueue(step) {
  waiting += 1;
  main.ariaBusy = "true";
  queue = queue
    .then(step)
    .catch((error) => Object.assign(byId("error"), { textContent: error.message, hidden: false }))
    .finally(() => (main.ariaBusy = String(--waiting > 0)));
}

async function call(action, request = {}) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
  const response = await fetch(action, options).catch(() => {
    throw new Error("Not saved: tablecrf annotate does not answer. Start it again, and reload this page.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  byId("error").hidden = true;
  return answer;
}

async function act(action, request = {}) {
  const before = page?.summary.number;
  page = await call(action, { number: before, row: cursor, ...request });
  drawPage();
  if (page.summary.number === before) return select(cursor, true);
  history.replaceState(null, "", `#${page.summary.number}`);
  byId(`table-${page.summary.number}`).scrollIntoView({ block: "nearest" });
  return select(page.doubts[0] ?? 0);
}

async function select(row, extend = false) {
  const within = (at) => Math.max(0, Math.min(at, page.rowCount - 1));
  cursor = within(row);
  anchor = extend ? within(anchor) : cursor;
  const rows = [...byId("regions").querySelectorAll("tr[data-row]")];
  if (!rows.some((tr) => rowNumber(tr) === cursor)) return act("show");
  for (const tr of rows) {
    const at = rowNumber(tr);
    tr.ariaSelected = String(Math.min(anchor, cursor) <= at && at <= Math.max(anchor, cursor));
    if (tr.classList.toggle("cursor", at === cursor)) tr.firstChild.scrollIntoView({ block: "nearest" });
  }
}

function rowNumber(tr) {
  return Number(tr.closest("[data-start]").dataset.start) + Number(tr.dataset.row);
}

async function label(letter) {
  const [first, last] = [Math.min(anchor, cursor), Math.max(anchor, cursor)];
  await act("label", { first, last, label: letter });
  await select(last + 1);
}

async function open(number) {
  if (overview.tables[number]) await act("show", { number, row: 0 });
}

async function accept() {
  await act("accept");
  await open(page.summary.number + 1);
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function tableButton({ number, title, source, table, certainty, saved }) {
  const state = saved ? "✓ saved" : `${Math.round(certainty * 100)}%`;
  return element(
    "button",
    { id: `table-${number}`, title: source, onclick: () => enqueue(() => open(number)) },
    element("span", {}, title || "(no text)"),
    element("span", { className: "facts" }, state),
    element("small", {}, `${source.split("/").findLast(Boolean)} · table ${table}`),
  );
}

function drawOverview() {
  const firstSkipped = overview.tables.find((summary) => !overview.kinds[summary.kind]);
  for (const summary of overview.tables) {
    if (summary === firstSkipped) byId("tables").append(element("li", { className: "divider" }, "Skipped as not data"));
    byId("tables").append(element("li", {}, tableButton(summary)));
  }
  for (const [letter, name] of Object.entries(overview.labels)) {
    const properties = { className: `label-${letter}`, onclick: () => enqueue(() => label(letter)) };
    byId("labels").append(element("button", properties, element("b", { className: "badge" }, letter), ` ${name}`));
  }
}

function regionView({ range, kind, start, html }, region) {
  const names = Object.keys(overview.kinds);
  const kinds = element("select", { ariaLabel: "Kind" }, ...names.map((name) => new Option(name, name, false, name === kind)));
  kinds.onchange = () => enqueue(() => act("kind", { region, kind: kinds.value }));
  const note = kind === "horizontal" ? "shown transposed" : "";
  const view = element("div", { className: overview.kinds[kind] ? "" : "skipped", innerHTML: html });
  view.prepend(element("label", { className: "field" }, `${range} is`, kinds, note));
  view.dataset.start = start;
  return view;
}

function drawPage() {
  const { summary } = page;
  overview.tables[summary.number] = summary;
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  byId(`table-${summary.number}`).replaceWith(Object.assign(tableButton(summary), { ariaCurrent: "true" }));
  byId("progress").textContent = `${overview.tables.filter((table) => table.saved).length} of ${overview.tables.length} saved`;
  byId("title").textContent = summary.title;
  byId("source").textContent = `${summary.source} · table ${summary.table}`;
  byId("status").textContent = summary.saved ? `✓ Saved in ${overview.labelsFile}` : "The model's guess";
  byId("regions").replaceChildren(...page.regions.map(regionView));
  const ranges = page.regions.map((region) => region.range).join(", ");
  byId("ranges").value = ranges === page.wholeRange ? "" : ranges;
  byId("ranges").placeholder = `all of ${page.wholeRange}`;
  byId("preview").innerHTML = page.preview;
  byId("undo").disabled = !page.canUndo;
}

function stepForKey({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  const letter = key.toUpperCase();
  if (ctrlKey || metaKey || altKey) return letter === "Z" && !altKey && !shiftKey ? () => act("undo") : null;
  if (Object.hasOwn(overview.labels, letter)) return () => label(letter);
  const move = (to) => () => select(to(), shiftKey);
  return {
    ARROWUP: move(() => cursor - 1),
    ARROWDOWN: move(() => cursor + 1),
    PAGEUP: move(() => cursor - ROWS_A_LEAP),
    PAGEDOWN: move(() => cursor + ROWS_A_LEAP),
    HOME: move(() => 0),
    END: move(() => page.rowCount),
    ".": () => select(page.doubts.find((row) => row > cursor) ?? page.doubts[0] ?? cursor),
    ARROWLEFT: () => open(page.summary.number - 1),
    ARROWRIGHT: () => open(page.summary.number + 1),
    ENTER: accept,
    U: () => act("undo"),
  }[letter];
}

document.addEventListener("keydown", (event) => {
  const isForControl = event.target.matches("input, select") || (event.key === "Enter" && event.target.matches("button"));
  const step = overview && !isForControl && stepForKey(event);
  if (!step) return;
  event.preventDefault();
  enqueue(step);
});

// A clicked button would keep the focus, and take the next Enter.
document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());

byId("regions").addEventListener("mousedown", ({ target, shiftKey }) => {
  const tr = target.closest("tbody tr");
  if (!tr) return;
  const { previousSibling: above, nextSibling: below } = tr;
  const start = Number(tr.closest("[data-start]").dataset.start);
  // A line for rows that are left out leads to the nearest of them.
  const row = tr.dataset.row ? rowNumber(tr) : above ? rowNumber(above) + 1 : below ? rowNumber(below) - 1 : start;
  enqueue(() => select(row, shiftKey));
});

byId("regions").addEventListener("mouseover", ({ target, buttons }) => {
  const tr = target.closest("tr[data-row]");
  if (!tr || buttons !== 1) return;
  const row = rowNumber(tr);
  enqueue(() => select(row, true));
});

byId("ranges").onchange = ({ target }) => {
  const ranges = target.value;
  target.blur();
  enqueue(() => act("ranges", { ranges }));
};
byId("undo").onclick = () => enqueue(() => act("undo"));
byId("accept").onclick = () => enqueue(accept);

enqueue(async () => {
  overview = await call("overview");
  drawOverview();
  const remembered = Number(location.hash.slice(1));
  await open(overview.tables[remembered] ? remembered : 0);
});
