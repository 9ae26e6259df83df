// The runs up to this one, as bars and as a table.

/** `partsOf` gives a run's bar from the top down, as pairs of standing and count. */
function trendChart(title, runs, partsOf, describe) {
  const totals = runs.map((run) => partsOf(run).reduce((sum, [, count]) => sum + count, 0));
  const highest = Math.max(...totals, 1);
  const bars = runs.map((run, i) => {
    const bar = shareBar(Object.fromEntries(partsOf(run)));
    bar.style.height = `${(100 * totals[i]) / highest}%`;
    return element("div", { title: `${timeText(run.started)}: ${describe(run)}` }, bar);
  });
  const day = (run) => element("span", {}, run.started.slice(0, 10));
  return element("figure", { class: "chart" },
    element("figcaption", {}, element("b", {}, title),
      element("span", { class: "note" }, `now ${formatted(totals.at(-1))}, at most ${formatted(Math.max(...totals))}`)),
    element("div", { class: "bars", role: "img", "aria-label": `${title} of each run; the table below has the numbers` }, bars),
    element("div", { class: "days note" }, day(runs[0]), runs.length > 1 && day(runs.at(-1))));
}

function showTrend() {
  const mostBars = 60;
  const runs = report.trend.slice(-mostBars);
  const section = openSection("trend");
  section.append(element("div", { class: "charts" },
    trendChart("Findings", runs, (run) => [["failed", run.findings]], (run) => countOf(run.findings, "finding")),
    trendChart("Cells", runs, (run) => Object.keys(standings).map((name) => [name, run[name]]), tallyText)));
  const row = (run) => [
    word(timeText(run.started)),
    run.toolkits.join(", "),
    ...[run.findings, run.failed, run.known, run.passed, run.untested].map(formatted),
  ];
  const headings = ["Started", "Toolkits", "#Findings", "#Failed", "#Known", "#Passed", "#Not tested"];
  new PagedList(section, 7, (page) => table(headings, page.map(row))).show([...report.trend].reverse());
}
