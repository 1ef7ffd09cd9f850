// Keeps a long table or list to one stop for Tab, with the arrow keys inside it.

const STOPS = "a, button";

function setTabStop(container, stop = container.querySelector(STOPS)) {
  container.querySelectorAll(STOPS).forEach((one) => (one.tabIndex = one === stop ? 0 : -1));
}

/** The next link or button in a table's row or column, past any empty cells. */
function neighbourInTable(stop, across, down) {
  const cell = stop.closest("td, th");
  const { rows } = cell.closest("table");
  let [row, column] = [cell.parentElement.rowIndex, cell.cellIndex];
  while (rows[(row += down)] && (column += across) >= 0 && column < rows[0].cells.length) {
    const found = rows[row].cells[column]?.querySelector(STOPS);
    if (found) return found;
  }
}

function moveByArrows(container) {
  const isTable = container.tagName === "TABLE";
  container.addEventListener("focusin", ({ target }) => target.matches(STOPS) && setTabStop(container, target));
  container.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const [across, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], Home: [0, 0], End: [0, 0] }[key] ?? [];
    if (across === undefined || event.altKey || !target.matches(STOPS)) return;
    event.preventDefault();
    const line = [...(isTable ? target.closest("tr") : container).querySelectorAll(STOPS)];
    if (key === "Home" || key === "End") line.at(key === "Home" ? 0 : -1).focus();
    else (isTable ? neighbourInTable(target, across, down) : line[line.indexOf(target) + across + down])?.focus();
  });
}
