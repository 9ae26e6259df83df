// The data that page_data.hpp writes, and the filters over it.

const report = JSON.parse(byId("report-data").textContent);
const entries = report.entries.map((entry, index) => ({ ...entry, index }));

/** Cell `i` is `cases[caseOf[i]]` in `squares[squareOf[i]]`, with `outcomes[outcomeOf[i]]`. */
const cells = JSON.parse(byId("cell-data").textContent);
const cellCount = cells.caseOf.length;
const cases = cells.cases.map(([name, family]) => ({
  name: cells.texts[name],
  family: cells.texts[family],
}));
const squares = cells.squares.map(([toolkit, profile, arch]) => ({
  toolkit: cells.texts[toolkit],
  profile: cells.texts[profile],
  arch: cells.texts[arch],
}));
const outcomes = cells.outcomes.map(([verdict, engine, reason, knownFault, entry]) => ({
  verdict: cells.verdicts[verdict].name,
  standing: cells.verdicts[verdict].standing,
  engine: cells.texts[engine],
  reason: cells.texts[reason],
  knownFault: cells.texts[knownFault],
  entry,
}));

/** Worst first. Each has a sign of its own, so that no meaning rests on colour. */
const standings = {
  failed: { sign: "✕", label: "failed" },
  known: { sign: "◆", label: "known" },
  passed: { sign: "✓", label: "passed" },
  untested: { sign: "○", label: "not tested" },
};
const emptyTally = () => ({ failed: 0, known: 0, passed: 0, untested: 0 });
const totalOf = (tally) => tally.failed + tally.known + tally.passed + tally.untested;
const tallyText = (tally) =>
  Object.keys(standings)
    .filter((name) => tally[name])
    .map((name) => `${formatted(tally[name])} ${standings[name].label}`)
    .join(", ");

const distinct = (items, field) => [...new Set(items.map((item) => item[field]))].sort(naturally);

let detailLines;
function detailOf(entry) {
  detailLines ??= byId("detail-data").textContent.split("\n");
  return JSON.parse(detailLines[entry.index]);
}

const axes = ["toolkit", "profile", "arch"];
const filterNames = [...axes, "family", "verdict", "text", "status", "finding"];
/** Null stands for any. `verdict` may be a standing, and `finding` is an entry's index. */
const filters = Object.fromEntries(filterNames.map((name) => [name, null]));
const admits = (name, value) => filters[name] === null || filters[name] === value;
const isChosen = (square) => axes.every((axis) => admits(axis, square[axis]));

function holdsText(...texts) {
  const sought = filters.text?.trim().toLowerCase();
  return !sought || texts.some((text) => text.toLowerCase().includes(sought));
}

function admitsVerdict(verdict, standing) {
  return admits("verdict", verdict) || admits("verdict", standing);
}

function admitsEntry(entry) {
  return admits("status", entry?.status) && admits("finding", String(entry?.index));
}

/** For a fixed finding of another run, which has no cells here. */
function admitsWithoutCells(entry) {
  return (
    admitsEntry(entry) &&
    admitsVerdict(entry.verdict, "failed") &&
    [...axes, "family"].every((name) => entry[name].some((value) => admits(name, value))) &&
    holdsText(entry.signature, entry.case)
  );
}

const entriesWithCells = new Set(outcomes.map((outcome) => outcome.entry));

/**
 * What the filters leave. Each test is made once for a distinct case, square or outcome, and the
 * one pass over the cells only looks the answers up. `tallies` ignores the choice of a square.
 */
function applyFilters() {
  const caseFits = cases.map((one) => admits("family", one.family));
  const caseHolds = cases.map((one) => holdsText(one.name));
  const outcomeFits = outcomes.map((one) =>
    admitsVerdict(one.verdict, one.standing) && admitsEntry(entries[one.entry]));
  const outcomeHolds = outcomes.map((one) =>
    holdsText(one.reason, one.knownFault, entries[one.entry]?.signature ?? ""));
  const squareFits = squares.map(isChosen);

  const tallies = squares.map(emptyTally);
  const outcomeCounts = new Uint32Array(outcomes.length);
  const outcomeExamples = new Uint32Array(outcomes.length);
  const matching = new Uint32Array(cellCount);
  let count = 0;
  for (let i = 0; i < cellCount; ++i) {
    const inCase = cells.caseOf[i];
    const outcome = cells.outcomeOf[i];
    if (!caseFits[inCase] || !outcomeFits[outcome]) continue;
    if (!caseHolds[inCase] && !outcomeHolds[outcome]) continue;
    ++tallies[cells.squareOf[i]][outcomes[outcome].standing];
    if (!squareFits[cells.squareOf[i]]) continue;
    if (outcomeCounts[outcome]++ === 0) outcomeExamples[outcome] = i;
    matching[count++] = i;
  }

  const hit = new Set(outcomes.filter((_, i) => outcomeCounts[i]).map((one) => one.entry));
  return {
    cells: matching.subarray(0, count),
    tallies,
    outcomeCounts,
    outcomeExamples,
    entries: entries.filter((entry) =>
      entriesWithCells.has(entry.index) ? hit.has(entry.index) : admitsWithoutCells(entry)),
  };
}

/** Each is called with what `applyFilters` gives, whenever a filter changes. */
const views = [];

function redraw() {
  const selection = applyFilters();
  for (const view of views) view(selection);
}

/** The filters are kept in the address, so that a view can be sent to someone. */
function setFilters(changes) {
  Object.assign(filters, changes);
  const set = Object.entries(filters).filter(([, value]) => value !== null);
  redraw();
  location.replace(`#?${new URLSearchParams(set)}`);
}

function setOnlyFilters(changes) {
  setFilters({ ...Object.fromEntries(filterNames.map((name) => [name, null])), ...changes });
}

/** Gives whether any filter changed. */
function readFiltersFromAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const changed = filterNames.some((name) => filters[name] !== given.get(name));
  for (const name of filterNames) filters[name] = given.get(name);
  return changed;
}
