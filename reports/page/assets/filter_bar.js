// The controls that set the filters, and a chip for each filter that has no control.

function filterChoice(name, anyLabel, options) {
  const select = element("select",
    { id: `filter-${name}`, "aria-label": name, change: () => setFilters({ [name]: select.value || null }) },
    element("option", { value: "" }, anyLabel),
    options.map(([value, label]) => element("option", { value }, label)));
  views.push(() => (select.value = filters[name] ?? ""));
  return select;
}

function verdictOptions() {
  const verdicts = distinct(outcomes, "verdict").filter((name) => name !== "pass");
  return [
    ...Object.entries(standings).map(([name, { sign, label }]) => [name, `${sign} ${label}`]),
    ...verdicts.map((name) => [name, name]),
  ];
}

function filterChips() {
  return [...axes, "status", "finding"]
    .filter((name) => filters[name] !== null)
    .map((name) => {
      const value = name === "finding" ? entries[filters.finding]?.signature : filters[name];
      const remove = () => {
        setFilters({ [name]: null });
        byId("filter-clear").focus({ preventScroll: true });
      };
      return button([element("span", {}, `${name}: ${value}`), " ✕"], remove,
        { class: "chip", "aria-label": `Remove the filter ${name}: ${value}` });
    });
}

function showFilterBar() {
  const search = element("input", {
    id: "filter-text",
    type: "search",
    placeholder: "Case, signature or reason",
    "aria-label": "Text in a case, signature or reason",
    input: () => setFilters({ text: search.value || null }),
  });
  const families = distinct(cases, "family").filter((name) => name).map((name) => [name, name]);
  const chips = element("span", { class: "chips" });
  const count = element("output", { id: "filter-count" });
  const clear = button("Clear", () => setOnlyFilters({}), { id: "filter-clear" });
  byId("filters").append(search, filterChoice("family", "All families", families),
    filterChoice("verdict", "All verdicts", verdictOptions()), chips, clear, count);
  byId("filters").hidden = false;

  views.push((selection) => {
    const filtering = filterNames.some((name) => filters[name] !== null);
    if (search.value !== (filters.text ?? "")) search.value = filters.text ?? "";
    chips.replaceChildren(...filterChips());
    clear.setAttribute("aria-disabled", !filtering);
    count.value = (filtering ? `${formatted(selection.cells.length)} of ` : "") + countOf(cellCount, "cell");
  });
}
