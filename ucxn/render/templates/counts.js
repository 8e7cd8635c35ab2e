// The heat map: a heading sorts it, and a cell opens what `examplesOf(row, column)` gives.
function activateCounts(container, examplesOf) {
  container.addEventListener("click", async (event) => {
    const button = event.target.closest(".counts button");
    if (!button) return;
    if (button.closest("thead")) return sortBy(button.closest("th"));
    const { row, column, count } = button.dataset;
    const dialog = container.querySelector("dialog");
    const list = dialog.querySelector(".examples");
    const title = dialog.querySelector("h2");
    title.textContent = `${column} in \u2068${row}\u2069`;
    list.replaceChildren();
    dialog.showModal();
    list.replaceChildren(await examplesOf(row, column));
    const shown = list.querySelectorAll(".hit").length;
    title.textContent += shown < count ? `: ${shown} of ${count}, drawn at random` : `: all ${count}`;
    centreTrees(list);
  });
}

function sortBy(heading) {
  const column = heading.cellIndex;
  const first = column === 0 ? "ascending" : "descending";
  const other = column === 0 ? "descending" : "ascending";
  const order = heading.getAttribute("aria-sort") === first ? other : first;
  for (const cell of heading.parentElement.cells) cell.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  const body = heading.closest("table").tBodies[0];
  const compare = (one, another) => {
    const [a, b] = [one, another].map((row) => row.cells[column].dataset.value);
    if (a === undefined || b === undefined) return (a === undefined) - (b === undefined); // dashes go last
    return (column === 0 ? a.localeCompare(b) : a - b) * (order === "ascending" ? 1 : -1);
  };
  for (const row of [...body.rows].sort(compare)) body.append(row);
}

// A long tree is scrolled to its marked words.
function centreTrees(container) {
  const moves = [...container.querySelectorAll(".tree")].map((tree) => {
    const marks = [...tree.querySelectorAll(".marked")].map((mark) => mark.getBoundingClientRect());
    if (!marks.length) return [tree, 0];
    const frame = tree.getBoundingClientRect();
    const left = Math.min(...marks.map((box) => box.left));
    const right = Math.max(...marks.map((box) => box.right));
    return [tree, (left + Math.min(right, left + frame.width - 40) - frame.left - frame.right) / 2];
  });
  for (const [tree, distance] of moves) tree.scrollLeft += distance;
}
