// Fills the sections that have something to show, from the top down.

byId("no-script").remove();
byId("why").replaceChildren(...prose(byId("why").textContent));
showTiles();
showList("warnings", report.warnings, bullets);
if (cellCount > 0 || entries.length > 0) showFilterBar();
if (cellCount > 0) showHeatMap();
if (entries.length > 0) showFindings();
showList("gaps", report.comparison?.gaps, gapTable);
if (report.comparison?.growths.length) showGrowths();
showList("removable", report.comparison?.removable, bullets);
showRemarks("known", "known",
  "These fail as on record. The command makes a finding of one, with its source and values; for a case of your own, add its path.",
  ["Fault", "How it shows", "Command"],
  (outcome, cell) => [code(outcome.knownFault), prose(outcome.reason), code(commandForKnown(cell))]);
showRemarks("untested", "untested", "These cells neither passed nor failed.",
  ["Verdict", "Why"], (outcome) => [verdictBadge(outcome), prose(outcome.reason)]);
if (cellCount > 0) showCells();
if (report.trend?.length) showTrend();
showSetup();

readFiltersFromAddress();
if (filters.finding !== null) openEntries.add(Number(filters.finding));
redraw();
addEventListener("hashchange", () => readFiltersFromAddress() && redraw());
