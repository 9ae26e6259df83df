// The tiles and the plain tables.

function tile(kind, count, label, click) {
  const content = [element("b", {}, formatted(count)), element("span", {}, label)];
  return count > 0
    ? button(content, click, { class: `tile ${kind}` })
    : element("div", { class: "tile zero" }, content);
}

function changeTiles({ gaps, growths }) {
  const ofStatus = (status) =>
    tile(statuses[status].kind, report.statuses[status] ?? 0, statuses[status].label, () => {
      setOnlyFilters({ status });
      goTo("findings");
    });
  const lost = gaps.reduce((sum, gap) => sum + gap.cells, 0);
  return [
    ["new", "changed", "fixed"].map(ofStatus),
    ["accepted", "unchanged", "found"].filter((status) => report.statuses[status]).map(ofStatus),
    tile("known", lost, "cells no longer tested", () => goTo("gaps")),
    tile("known", growths.length, "grew", () => goTo("growths")),
  ];
}

function showTiles() {
  const tally = emptyTally();
  for (const outcome of cells.outcomeOf) ++tally[outcomes[outcome].standing];
  const cellTiles = Object.entries(standings).map(([name, { sign, label }]) =>
    tile(name, tally[name], `${sign} ${label}`, () => {
      setOnlyFilters({ verdict: name });
      goTo("cells");
    }));
  const group = (title, tiles) => element("div", {}, note(title), element("div", { class: "tiles" }, tiles));
  const { comparison } = report;
  byId("tiles").append(...present([
    comparison && group(`Changes, over ${countOf(comparison.cells, "cell")} compared`, changeTiles(comparison)),
    group(`${countOf(cellCount, "cell")} in this run`, cellTiles),
  ]));
}

function showList(id, items, drawPage) {
  if (items?.length) new PagedList(openSection(id), 10, drawPage).show(items);
}

const bullets = (page) => element("ul", {}, page.map((text) => element("li", {}, prose(text))));

function gapTable(page) {
  return table(["#Cells", "Why", "Such as"],
    page.map((gap) => [formatted(gap.cells),
      [prose(gap.reason), gap.accepted && [" ", badge("known", "accepted"), " ", gap.accepted]], gap.example]));
}

function growthTable(page) {
  const share = ({ before, after }) => (before > 0 ? `+${Math.round(100 * (after / before - 1))}%` : "new");
  return table(["File", "Kernel", "Arch", "Measure", "#Before", "#After", "#Change"],
    page.map((one) => [one.file, one.kernel && code(one.kernel), word(one.arch), word(one.measure),
      formatted(one.before), formatted(one.after),
      one.blocks ? badge("failed", `${share(one)}, past the limit`) : element("b", {}, share(one))]));
}

function showGrowths() {
  const list = new PagedList(openSection("growths"), 10, growthTable);
  views.push(() => list.show(report.comparison.growths.filter((one) => holdsText(one.file, one.kernel, one.measure))));
}

function verdictBadge({ standing, verdict }) {
  return badge(standing, `${standings[standing].sign} ${verdict}`);
}

/** The cells of a standing, counted by what they share. */
function showRemarks(id, standing, introduction, headings, describe) {
  if (!outcomes.some((outcome) => outcome.standing === standing)) return;
  const section = openSection(id);
  section.append(note(prose(introduction)));
  const row = ({ outcome, count, cell }) => {
    const showCells = () => {
      setFilters({ verdict: outcome.verdict, text: outcome.knownFault || outcome.reason || null });
      goTo("cells");
    };
    return [button(formatted(count), showCells, { class: "link", title: "Show these cells" }), ...describe(outcome, cell)];
  };
  const list = new PagedList(section, 10, (page) => table(["#Cells", ...headings], page.map(row)));
  views.push(({ outcomeCounts, outcomeExamples }) => {
    const groups = new Map();
    outcomes.forEach((outcome, i) => {
      if (outcome.standing !== standing || outcomeCounts[i] === 0) return;
      const key = [outcome.verdict, outcome.knownFault, outcome.reason].join("\n");
      if (!groups.has(key)) groups.set(key, { outcome, count: 0, cell: outcomeExamples[i] });
      groups.get(key).count += outcomeCounts[i];
    });
    list.show([...groups.values()].sort((a, b) => b.count - a.count));
  });
}

function cellRow(cell) {
  const square = squares[cells.squareOf[cell]];
  const outcome = outcomes[cells.outcomeOf[cell]];
  return [
    verdictBadge(outcome),
    code(cases[cells.caseOf[cell]].name),
    ...axes.map((axis) => word(square[axis])),
    word(outcome.engine),
    [prose(outcome.reason), " ",
      outcome.entry >= 0 && button("Finding", () => goToFinding(outcome.entry), { class: "link" })],
  ];
}

function showCells() {
  const headings = ["Verdict", "Case", "Toolkit", "Profile", "Arch", "Engine", "Reason"];
  const list = new PagedList(openSection("cells"), 25, (page) => table(headings, page.map(cellRow)));
  views.push((selection) => list.show(selection.cells));
}

function showSetup() {
  openSection("setup").append(facts([
    ["Suite", report.suite],
    ["GPUs", report.gpus.join(", ") || "none"],
    ...report.toolkits.map(({ name, nvcc }) => [`nvcc ${name}`, nvcc && code(nvcc)]),
  ]));
}
