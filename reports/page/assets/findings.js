// The list of findings. What is inside one is drawn when it is first opened.

const statuses = {
  new: { kind: "failed", label: "new" },
  changed: { kind: "failed", label: "changed" },
  fixed: { kind: "passed", label: "fixed" },
  accepted: { kind: "known", label: "accepted" },
  unchanged: { kind: "untested", label: "unchanged" },
  found: { kind: "failed", label: "not compared" },
};

const confirmations = {
  confirmed: "A plain nvcc build of this case alone fails too.",
  "batch-only": "It shows only in the batch: a plain nvcc build of this case alone is right.",
  inconclusive: "A plain nvcc build of this case alone could not confirm it.",
};

const timeText = (stamp) => stamp.replace(/T(\d\d:\d\d):\d\dZ$/, " $1 UTC");

function someOf(names) {
  const most = 4;
  const rest = names.length - most;
  return names.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** Pairs of term and description; those without a description are left out. */
function facts(pairs) {
  return element("dl", {}, pairs.filter(([, value]) => value).map(([term, value]) =>
    [element("dt", {}, term), element("dd", {}, value)]));
}

function textBlock(title, text, kind) {
  if (!text) return null;
  const block = element("pre", { class: kind, tabindex: 0 }, text);
  const copy = button("Copy", async () => {
    getSelection().selectAllChildren(block);
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    copy.textContent = copied ? "Copied" : "Selected";
  }, { class: "link", "aria-label": `Copy: ${title}` });
  const lines = text.replace(/\n$/, "").split("\n");
  const gutter = kind === "source" &&
    element("pre", { class: "gutter", "aria-hidden": true }, lines.map((_, i) => i + 1).join("\n"));
  return [element("h3", {}, title, copy), element("div", { class: "block" }, gutter, block)];
}

function findingFacts(entry, detail) {
  const places = axes.map((axis) => entry[axis].join(", ")).filter((text) => text).join(" × ");
  const showCells = () => {
    setOnlyFilters({ finding: String(entry.index) });
    goTo("cells");
  };
  return facts([
    [entry.status === "fixed" ? "Failed in" : "Fails in", [
      `${countOf(entry.cells, "cell")} among ${places} `,
      entriesWithCells.has(entry.index) && button("Show them", showCells, { class: "link" }),
    ]],
    ["Decision", detail.blocks && "This makes it no-go."],
    ["Caution", detail.withoutControl > 0 &&
      `The old side did not test ${countOf(detail.withoutControl, "cell")} as deeply, so the fault may not be new there.`],
    ["Failing since", timeText(entry.since)],
    ["Before", detail.before && code(detail.before)],
    ["Accepted", detail.accepted],
    ["Example", detail.cell],
    ["Verdict", [element("b", {}, entry.verdict), detail.reason && [": ", prose(detail.reason)]]],
    ["Blame", [element("b", {}, entry.blame), detail.evidence && [": ", prose(detail.evidence)]]],
    ["Alone", confirmations[detail.confirmation]],
    ["Saved as", detail.repro && [code(detail.repro), " in the run's folder"]],
  ]);
}

/** An expected failure is stored without a command. */
function commandForKnown(cell) {
  const { toolkit, profile, arch } = squares[cells.squareOf[cell]];
  const nvcc = report.toolkits.find((one) => one.name === toolkit)?.nvcc || toolkit;
  const quoted = (text) => (/^[\w+=.,:/@%-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
  return ["miscue", "run", "--filter", cases[cells.caseOf[cell]].name, "--toolkit", nvcc,
    "--profile", profile, "--arch", arch, "--known-faults", "report", "--out", "miscue-out/rerun",
  ].map(quoted).join(" ");
}

function commandOf(entry, detail) {
  if (detail.command) return detail.command;
  const known = cells.outcomeOf.findIndex((i) => outcomes[i].entry === entry.index && outcomes[i].standing === "known");
  return known < 0 ? "" : commandForKnown(known);
}

function findingBody(entry) {
  const detail = detailOf(entry);
  const values = detail.differences.map((one) =>
    [code(one.element), code(one.expected), code(one.actual), prose(one.inputs)]);
  return element("div", { class: "body" },
    findingFacts(entry, detail),
    values.length > 0 && [element("h3", {}, "Values"), table(["Element", "Expected", "Actual", "From"], values)],
    textBlock("Command", commandOf(entry, detail), "command"),
    textBlock("Log", detail.log, "log"),
    detail.exhibited && note(`What follows is from another cell of this finding: ${detail.exhibited}.`),
    detail.pictures?.length > 0 &&
      [element("h3", {}, "Pictures"), detail.pictures.map((picture) => new PictureView(picture).node)],
    textBlock("Source", detail.source, "source"),
    detail.abridged && note("To keep this page small, the log, pictures and source are only in ",
      code("findings.jsonl"), "."));
}

const openEntries = new Set();

function findingCard(entry) {
  const { kind, label } = statuses[entry.status];
  const card = element("details", { class: `finding ${kind}`, "data-entry": entry.index },
    element("summary", {},
      element("span", { class: "title" }, report.comparison && badge(kind, label), code(entry.signature)),
      element("span", { class: "note" },
        present([
          `blame ${entry.blame}`,
          countOf(entry.cells, "cell"),
          someOf(entry.toolkit),
          !entry.signature.includes(entry.case) && entry.case,
          entry.since && `failing since ${timeText(entry.since)}`,
        ]).join(" · "))));
  const follow = () => {
    if (card.open && card.children.length === 1) card.append(findingBody(entry));
    if (card.open) openEntries.add(entry.index);
    else openEntries.delete(entry.index);
  };
  card.addEventListener("toggle", follow);
  card.open = openEntries.has(entry.index);
  follow();
  return card;
}

function goToFinding(index) {
  openEntries.add(index);
  setOnlyFilters({ finding: String(index) });
  goTo("findings");
}

function showFindings() {
  const section = openSection("findings");
  const total = Object.values(report.statuses).reduce((sum, count) => sum + count, 0);
  if (total > entries.length) {
    section.append(note(`These are the first ${formatted(entries.length)} of ${formatted(total)}. `,
      code("findings.jsonl"), " has them all."));
  }
  if (entries.length === 1) openEntries.add(0);
  const list = new PagedList(section, 20, (page) => page.map(findingCard));
  views.push((selection) => list.show(selection.entries));
}
