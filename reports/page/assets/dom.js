// Small builders. Text only ever enters the page as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const numberFormat = new Intl.NumberFormat("en");
const formatted = (number) => numberFormat.format(number);
const countOf = (count, noun) => `${formatted(count)} ${noun}${count === 1 ? "" : "s"}`;
const naturally = new Intl.Collator("en", { numeric: true }).compare;
const present = (children) => children.flat(Infinity).filter((child) => child);
const arrowSteps = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

/** A function among the attributes listens to that event. Empty children are left out. */
function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function button(label, click, attributes = {}) {
  return element("button", { type: "button", click, ...attributes }, label);
}

const code = (text) => element("code", {}, text);
const word = (text) => element("span", { class: "word" }, text);
const note = (...children) => element("p", { class: "note" }, children);
const badge = (kind, text) => element("span", { class: `badge ${kind}` }, text);

/** miscue's messages put names in backticks. */
function prose(text) {
  return text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? code(part) : part));
}

/** A heading that starts with `#` is that of a column of numbers. */
function table(headings, rows) {
  const kinds = headings.map((heading) => (heading.startsWith("#") ? { class: "number" } : {}));
  const labels = headings.map((heading) => heading.replace("#", ""));
  const head = labels.map((label, i) => element("th", { scope: "col", ...kinds[i] }, label));
  const cell = (value, i) =>
    element("td", { "data-label": labels[i], ...kinds[i] }, element("div", {}, value));
  const body = rows.map((row) => element("tr", {}, row.map(cell)));
  return element("div", { class: "scroller" },
    element("table", { class: "list" },
      element("thead", {}, element("tr", {}, head)), element("tbody", {}, body)));
}

/** Draws one page of a list at a time, so that the list's length costs nothing. */
class PagedList {
  constructor(parent, pageSize, drawPage, whenEmpty = "Nothing matches the filters.") {
    Object.assign(this, { pageSize, drawPage, whenEmpty });
    this.body = element("div");
    this.place = element("span", { "aria-live": "polite" });
    this.back = button("‹ Previous", () => this.turn(-1));
    this.forward = button("Next ›", () => this.turn(1));
    this.pager = element("div", { class: "pager" }, this.back, this.place, this.forward);
    parent.append(this.body, this.pager);
  }

  show(items, first = 0) {
    Object.assign(this, { items, first });
    const page = Array.from(items.slice(first, first + this.pageSize));
    this.body.replaceChildren(...present([page.length ? this.drawPage(page) : note(this.whenEmpty)]));
    const last = first + page.length;
    this.place.textContent = `${formatted(first + 1)}–${formatted(last)} of ${formatted(items.length)}`;
    // A button that is really disabled would drop the keyboard's focus.
    this.back.setAttribute("aria-disabled", first === 0);
    this.forward.setAttribute("aria-disabled", last === items.length);
    this.pager.hidden = items.length <= this.pageSize;
  }

  turn(pages) {
    const first = this.first + pages * this.pageSize;
    if (first >= 0 && first < this.items.length) this.show(this.items, first);
  }
}

/** Unhides a section, and lists it at the top of the page. */
function openSection(id) {
  const section = byId(id);
  section.hidden = false;
  const title = section.querySelector("h2").textContent;
  document.querySelector("nav").append(button(title, () => goTo(id), { class: "link" }));
  return section;
}

function goTo(id) {
  const section = byId(id);
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}
