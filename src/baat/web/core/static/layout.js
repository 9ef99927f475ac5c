// Layout for phones that CSS alone cannot do: opening the menu, and labelling the cells of wide tables.

const WIDE_TABLE_COLUMNS = 4; // A table with this many columns does not fit a phone.

const menu = document.getElementById("menu");
menu?.addEventListener("click", () =>
  menu.setAttribute("aria-expanded", menu.getAttribute("aria-expanded") === "false"),
);

/** Return the heading of each column. If a column has headings in several rows, they are joined. */
function columnHeadings(head) {
  const grid = [...head.rows].map(() => []);
  [...head.rows].forEach((row, rowIndex) => {
    let column = 0;
    for (const cell of row.cells) {
      while (grid[rowIndex][column]) column++;
      for (const cells of grid.slice(rowIndex, rowIndex + cell.rowSpan)) {
        for (let offset = 0; offset < cell.colSpan; offset++) cells[column + offset] = cell;
      }
    }
  });
  const cellsOfColumn = (column) => [...new Set(grid.map((cells) => cells[column]))];
  return grid[0].map((_, column) =>
    cellsOfColumn(column)
      .map((cell) => cell?.textContent.trim())
      .join(" · "),
  );
}

for (const head of document.querySelectorAll("table:not(.concordance) > thead")) {
  const labels = columnHeadings(head);
  if (labels.length < WIDE_TABLE_COLUMNS) continue;
  head.parentElement.classList.add("wide-table");
  for (const cell of head.parentElement.querySelectorAll(":is(tbody, tfoot) td")) {
    if (labels[cell.cellIndex]) cell.dataset.label = labels[cell.cellIndex];
  }
}

// On the Review screen, the tag list, the refused edits and the connection banner can cover the text. When their
// size changes, scroll the current word into view, even if it does not have the focus.
const showWord = () => document.querySelector(".word[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
// The observer calls `showWord` in the next frame, because the word's margins are not updated before that.
const observer = new ResizeObserver(() => requestAnimationFrame(showWord));
for (const node of document.querySelectorAll("#panel, #refused, #connection")) observer.observe(node);
