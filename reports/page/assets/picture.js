// Expected against actual for an image or a volume, a slice at a time.

const rampStops = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const differenceColour = [255, 64, 64];

function rampColour(share) {
  const place = share * (rampStops.length - 1);
  const low = Math.min(Math.floor(place), rampStops.length - 2);
  return rampStops[low].map((from, i) => from + (rampStops[low + 1][i] - from) * (place - low));
}

/**
 * Gives a value's place from 0 to 1 by its rank among all the values. So labels are as far
 * apart as can be, and one wild value does not flatten the rest.
 */
function rankingOf(values) {
  const ranked = Float64Array.from(new Set(values)).filter((value) => !Number.isNaN(value)).sort();
  return (value) => {
    let [low, high] = [0, ranked.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ranked[middle] < value) low = middle + 1;
      else high = middle;
    }
    return low / Math.max(ranked.length - 1, 1);
  };
}

const valueText = (value) => (Object.is(value, -0) ? "-0" : String(value));

class PictureView {
  constructor(picture) {
    [this.width, this.height, this.depth] = picture.size;
    this.area = this.width * this.height;
    this.expected = picture.expected.map(Number);
    this.wrong = new Map(picture.differences.map(([index, value]) => [index, Number(value)]));
    this.wrongInSlice = new Array(this.depth).fill(0);
    for (const index of this.wrong.keys()) ++this.wrongInSlice[Math.floor(index / this.area)];
    this.rank = rankingOf([...this.expected, ...this.wrong.values()]);
    this.panes = [
      this.pane("Expected", (i) => this.colourOf(this.expected[i])),
      this.pane("Actual", (i) => this.colourOf(this.actual(i))),
      this.pane("Differences", (i) =>
        this.wrong.has(i) ? differenceColour : new Array(3).fill(16 + 40 * this.rank(this.expected[i]))),
    ];
    this.readout = element("output", { class: "readout" });
    this.node = element("figure", { class: "picture" },
      element("figcaption", {}, code(picture.buffer),
        ` ${picture.size.slice(0, this.depth > 1 ? 3 : 2).join(" × ")}: `,
        element("b", {}, `${formatted(this.wrong.size)} of ${formatted(this.expected.length)} differ`)),
      element("div", {
        class: "panes",
        tabindex: 0,
        role: "group",
        "aria-label": "The arrow keys move the cursor",
        keydown: (event) => this.onKey(event),
      }, this.panes.map((pane) => pane.node)),
      element("div", { class: "controls" },
        this.depth > 1 && this.sliceControl(),
        button("Next difference", () => this.nextDifference())),
      this.readout);
    this.moveTo(picture.differences[0]?.[0] ?? 0);
  }

  actual(index) {
    return this.wrong.get(index) ?? this.expected[index];
  }

  colourOf(value) {
    return Number.isNaN(value) ? [255, 255, 255] : rampColour(this.rank(value));
  }

  coordinates(index) {
    return [index % this.width, Math.floor(index / this.width) % this.height, Math.floor(index / this.area)];
  }

  pane(title, colourAt) {
    const point = (event) => {
      const box = canvas.getBoundingClientRect();
      this.moveWithinSlice(Math.floor(((event.clientX - box.left) / box.width) * this.width),
        Math.floor(((event.clientY - box.top) / box.height) * this.height));
    };
    const canvas = element("canvas", {
      width: this.width, height: this.height, role: "img", "aria-label": title,
      pointermove: point, pointerdown: point,
    });
    const cursor = element("i", { class: "cursor" });
    const frame = element("div", { class: "frame" }, canvas, cursor);
    const tallest = 20;
    frame.style.maxWidth = `${(tallest * this.width) / this.height}rem`;
    return { canvas, cursor, colourAt, node: element("div", {}, note(title), frame) };
  }

  sliceControl() {
    this.sliceLabel = element("span");
    this.slider = element("input", {
      type: "range", min: 0, max: this.depth - 1, "aria-label": "Slice",
      input: () => this.moveTo(this.slider.valueAsNumber * this.area + (this.at % this.area)),
    });
    return element("label", {}, "Slice", this.slider, this.sliceLabel);
  }

  drawSlice(slice) {
    this.slice = slice;
    for (const { canvas, colourAt } of this.panes) {
      const image = new ImageData(this.width, this.height);
      for (let i = 0; i < this.area; ++i) image.data.set([...colourAt(slice * this.area + i), 255], 4 * i);
      canvas.getContext("2d").putImageData(image, 0, 0);
    }
    if (!this.slider) return;
    this.slider.value = slice;
    this.sliceLabel.textContent =
      `z = ${slice} (0 to ${this.depth - 1}), with ${countOf(this.wrongInSlice[slice], "difference")}`;
  }

  moveTo(index) {
    this.at = index;
    const [x, y, z] = this.coordinates(index);
    if (z !== this.slice) this.drawSlice(z);
    for (const { cursor } of this.panes) {
      Object.assign(cursor.style, {
        left: `${(100 * x) / this.width}%`, width: `${100 / this.width}%`,
        top: `${(100 * y) / this.height}%`, height: `${100 / this.height}%`,
      });
    }
    const place = (this.depth > 1 ? [x, y, z] : [x, y]).join(", ");
    this.readout.value = `(${place}): expected ${valueText(this.expected[index])}, ` +
      (this.wrong.has(index) ? `actual ${valueText(this.actual(index))}` : "and the result agrees");
  }

  moveWithinSlice(x, y) {
    const within = (value, size) => Math.max(0, Math.min(size - 1, value));
    this.moveTo(this.slice * this.area + within(y, this.height) * this.width + within(x, this.width));
  }

  nextDifference() {
    const indices = [...this.wrong.keys()];
    this.moveTo(indices.find((index) => index > this.at) ?? indices[0] ?? this.at);
  }

  onKey(event) {
    const step = arrowSteps[event.key];
    if (!step) return;
    event.preventDefault();
    const [x, y] = this.coordinates(this.at);
    this.moveWithinSlice(x + step.x, y + step.y);
  }
}
