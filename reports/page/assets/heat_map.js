// A grid of profiles by toolkits for each arch. A square shows the worst that it holds.

const axisLabel = (name) => name || "(none)";

/** Chooses these values of the axes; or, if they are chosen already, drops them. */
function toggleAxes(values) {
  const chosen = Object.entries(values).every(([axis, value]) => filters[axis] === value);
  setFilters(chosen ? Object.fromEntries(Object.keys(values).map((axis) => [axis, null])) : values);
}

function axisButton(axis, value) {
  const node = button(axisLabel(value), () => toggleAxes({ [axis]: value }),
    { class: "axis", "data-axis": axis, title: `Only the ${axis} ${axisLabel(value)}` });
  views.push(() => node.setAttribute("aria-pressed", filters[axis] === value));
  return node;
}

/** The shares of the standings, as a bar. */
function shareBar(tally) {
  return element("span", { class: "shares" },
    Object.keys(standings).filter((name) => tally[name]).map((name) => {
      const part = element("i", { class: name });
      part.style.flexGrow = tally[name];
      return part;
    }));
}

function heatOf(tally) {
  const share = tally.failed / (totalOf(tally) - tally.untested);
  return share >= 0.5 ? "heat-3" : share >= 0.05 ? "heat-2" : "heat-1";
}

function paintSquare(node, square, tally) {
  const worst = Object.keys(standings).find((name) => tally[name]);
  const place = axes.map((axis) => axisLabel(square[axis])).join(", ");
  node.className = `square ${worst ?? "empty"} ${worst === "failed" ? heatOf(tally) : ""}`;
  node.classList.toggle("partial", worst !== "untested" && tally.untested > 0);
  node.classList.toggle("dimmed", !isChosen(square));
  node.title = `${place}: ${tallyText(tally) || "no cell matches"}`;
  node.setAttribute("aria-label", node.title);
  node.setAttribute("aria-pressed", axes.every((axis) => filters[axis] === square[axis]));
  node.replaceChildren(worst ? `${standings[worst].sign} ${formatted(tally[worst])}` : "·", shareBar(tally));
}

function squareButton(square) {
  const { toolkit, profile, arch, index } = square;
  const node = button("", () => toggleAxes({ toolkit, profile, arch }));
  views.push((selection) => paintSquare(node, square, selection.tallies[index]));
  return node;
}

/** A grid is one stop for the tab key; the arrow keys move within it. */
function moveByArrows(grid) {
  const buttons = grid.querySelectorAll("button");
  const makeStop = (stop) => buttons.forEach((one) => (one.tabIndex = one === stop ? 0 : -1));
  makeStop(buttons[0]);
  grid.addEventListener("focusin", (event) => makeStop(event.target));
  grid.addEventListener("keydown", (event) => {
    const step = arrowSteps[event.key];
    if (!step) return;
    event.preventDefault();
    let place = event.target.parentElement;
    do {
      place = grid.rows[place.parentElement.rowIndex + step.y]?.cells[place.cellIndex + step.x];
    } while (place && !place.firstElementChild);
    place?.firstElementChild.focus();
  });
}

function archGrid(arch, toolkits, own) {
  // The run's own order, then the rest.
  const rank = (profile) => (report.profiles.indexOf(profile) + 1 || report.profiles.length + 1);
  const profiles = distinct(own, "profile").sort((a, b) => rank(a) - rank(b));
  const row = (profile) => {
    const inRow = own.filter((square) => square.profile === profile);
    return element("tr", {},
      element("th", { scope: "row" }, axisButton("profile", profile)),
      toolkits.map((toolkit) => {
        const square = inRow.find((one) => one.toolkit === toolkit);
        return element("td", {}, square && squareButton(square));
      }));
  };
  const grid = element("table", { class: "grid", role: "grid", "aria-label": axisLabel(arch) },
    element("tr", {},
      element("th", { class: "arch" }, axisButton("arch", arch)),
      toolkits.map((toolkit) => element("th", { scope: "col" }, axisButton("toolkit", toolkit)))),
    profiles.map(row));
  moveByArrows(grid);
  return element("div", { class: "panel" }, grid);
}

function heatMapLegend() {
  const key = (kind, sign, label) =>
    element("span", {}, element("span", { class: `square ${kind}` }, sign), label);
  return element("p", { class: "legend" },
    Object.entries(standings).map(([name, { sign, label }]) => key(name, sign, label)),
    key("passed partial", "", "partly not tested"));
}

function showHeatMap() {
  const toolkits = distinct(squares, "toolkit");
  const numbered = squares.map((square, index) => ({ ...square, index }));
  const grids = distinct(squares, "arch").map((arch) =>
    archGrid(arch, toolkits, numbered.filter((square) => square.arch === arch)));
  const hint = note();
  openSection("matrix").append(hint, element("div", { class: "panels" }, grids), heatMapLegend());
  views.push(() => {
    const narrowed = filterNames.some((name) => !axes.includes(name) && filters[name] !== null);
    hint.textContent = narrowed
      ? "Only the cells that match the filters are counted."
      : "Each square counts the cells of its worst kind. Click one, or a heading, to filter the lists below.";
  });
}
