// What the style sheets cannot do alone on a phone, such as opening the menu and labelling a wide table's cells.

const WIDE = 4; // A table with this many columns does not fit a phone.

const menu = document.getElementById("menu");
menu?.addEventListener("click", () => menu.setAttribute("aria-expanded", menu.getAttribute("aria-expanded") === "false"));

/** The heading of each column. One that has a heading above it, such as a language, gets both. */
function headings(head) {
  const grid = [...head.rows].map(() => []);
  [...head.rows].forEach((row, top) => {
    let column = 0;
    for (const cell of row.cells) {
      while (grid[top][column]) column++;
      for (const cells of grid.slice(top, top + cell.rowSpan)) {
        for (let offset = 0; offset < cell.colSpan; offset++) cells[column + offset] = cell;
      }
    }
  });
  const above = (column) => [...new Set(grid.map((cells) => cells[column]))];
  return grid[0].map((_, column) => above(column).map((cell) => cell?.textContent.trim()).join(" · "));
}

for (const head of document.querySelectorAll("table:not(.concordance) > thead")) {
  const labels = headings(head);
  if (labels.length < WIDE) continue;
  head.parentElement.classList.add("wide-table");
  for (const cell of head.parentElement.querySelectorAll(":is(tbody, tfoot) td")) {
    if (labels[cell.cellIndex]) cell.dataset.label = labels[cell.cellIndex];
  }
}

// On Review, the list of tags, refused edits and the connection banner come over the text, even when the current word
// does not have the focus. The word's margins are right only in the next frame.
const showWord = () => document.querySelector(".word[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
const observer = new ResizeObserver(() => requestAnimationFrame(showWord));
for (const node of document.querySelectorAll("#panel, #refused, #connection")) observer.observe(node);
