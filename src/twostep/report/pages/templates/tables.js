// Sorting and searching for the report's tables. The pages are complete without it.
"use strict";

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

function sortBy(table, heading) {
  const rows = [...table.tBodies[0].rows];
  const cellOf = (row) => row.cells[heading.cellIndex];
  const numeric = rows.every((row) => "sort" in cellOf(row).dataset);
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : !numeric;
  const keyed = rows.map((row) => [numeric ? Number(cellOf(row).dataset.sort) : cellOf(row).textContent.trim(), row]);
  const isMissing = (key) => key === "" || Number.isNaN(key);
  const compare = numeric ? (a, b) => a - b : collator.compare;
  keyed.sort(([a], [b]) => isMissing(a) - isMissing(b) || (ascending ? compare(a, b) : compare(b, a)) || 0);
  table.tBodies[0].append(...keyed.map(([, row]) => row));
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

// "nutlin3a" finds "Nutlin-3a".
const simplify = (text) => text.toLowerCase().replace(/[-_]/g, "");

function filterBy(input) {
  const rows = [...document.getElementById(input.dataset.table).tBodies[0].rows];
  const words = simplify(input.value).split(/\s+/);
  for (const row of rows) {
    const text = simplify(row.dataset.search);
    row.hidden = !words.every((word) => text.includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  input.nextElementSibling.value = input.value ? `${shown} of ${rows.length}` : "";
}

for (const table of document.querySelectorAll("table.sortable")) {
  for (const heading of table.tHead.rows[0].cells) {
    heading.tabIndex = 0;
    heading.addEventListener("click", () => sortBy(table, heading));
    heading.addEventListener("keydown", (event) => event.key === "Enter" && sortBy(table, heading));
  }
}

for (const input of document.querySelectorAll("input[data-table]")) {
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.addEventListener("input", () => filterBy(input));
  // Going back to a page restores what was typed.
  window.addEventListener("pageshow", () => filterBy(input));
}
