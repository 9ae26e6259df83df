// Fills the sections that have something to show, from the top down.

byId("no-script").remove();
byId("why").replaceChildren(...prose(byId("why").textContent));
showTiles();
showList("warnings", report.warnings, bullets);
showList("gaps", report.comparison?.gaps, gapTable);
showList("growths", report.comparison?.growths, growthTable);
showList("removable", report.comparison?.removable, bullets);
if (cellCount > 0 || entries.length > 0) showFilterBar();
if (cellCount > 0) showHeatMap();
if (entries.length > 0) showFindings();
showRemarks("known", "known",
  "These fail as on record, and are no findings. A run with `--known-faults report` makes findings of them, with source and values.",
  ["Fault", "How it shows"], (outcome) => [code(outcome.knownFault), prose(outcome.reason)]);
showRemarks("untested", "untested", "These cells neither passed nor failed.",
  ["Verdict", "Why"], (outcome) => [verdictBadge(outcome), prose(outcome.reason)]);
if (cellCount > 0) showCells();
if (report.trend?.length) showTrend();
showSetup();

readFiltersFromAddress();
if (filters.finding !== null) openEntries.add(Number(filters.finding));
redraw();
addEventListener("hashchange", () => readFiltersFromAddress() && redraw());
