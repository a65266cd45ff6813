// Sorts tables, and adds three keys: / to search, [ and ] for the page before and after. Every page works without it.
"use strict";

const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  table.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  /** @param {HTMLTableRowElement} row */
  const key = (row) => (row.cells[heading.cellIndex].textContent ?? "").replace(/(?<=\d),(?=\d{3})/g, "");
  for (const body of table.tBodies) {
    // Empty cells go last either way.
    const rows = [...body.rows].sort((a, b) => Number(!key(a)) - Number(!key(b)) || direction * collator.compare(key(a), key(b)));
    body.append(...rows);
  }
}

for (const table of document.querySelectorAll("table")) {
  const headings = [...table.querySelectorAll("th")];
  for (const cell of table.querySelectorAll("td")) {
    const length = (cell.textContent ?? "").length;
    cell.dataset.label = headings[cell.cellIndex].textContent ?? "";
    cell.className = length <= 16 ? "short" : length > 60 ? "long" : "";
  }
  for (const heading of headings) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(table, heading));
    heading.append(button);
  }
  table.classList.add("labelled");
}

document.addEventListener("keydown", (event) => {
  const selector = { "/": "[type=search]", "[": "[rel=prev]", "]": "[rel=next]" }[event.key];
  const target = selector && document.querySelector(selector);
  const isTyping = event.target instanceof Element && event.target.matches("input, select");
  if (target instanceof HTMLElement && !isTyping && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    target.focus();
    target.click();
  }
});
