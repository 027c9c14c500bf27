// What every page is built from. Strings only ever become text nodes, never markup.

const data = JSON.parse(document.getElementById("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity));
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
const count = (number) => number.toLocaleString("en");
const faint = (...children) => html("p", { class: "faint" }, children);
const warning = (...children) => html("p", { class: "warning", role: "note" }, children);
const columns = (...children) => html("div", { class: "columns" }, children);
const section = (title, ...children) => html("section", {}, html("h2", {}, title), children);

function table(headings, rows) {
  const line = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, cell)),
    );
  const body = html(
    "tbody",
    {},
    rows.map((cells) => line("td", cells)),
  );
  return html("div", { class: "scroll" }, html("table", {}, html("thead", {}, line("th", headings)), body));
}

function show(title, subtitle, ...sections) {
  document.title = `${title} · palama`;
  document.querySelector("main").replaceChildren(html("h1", {}, title), faint(subtitle), ...sections);
}

/** Round values that span low to high. */
function ticks(low, high) {
  const rough = (high - low || 1) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
  const first = Math.floor(low / step + 1e-6);
  const length = Math.max(2, Math.ceil(high / step - 1e-6) - first + 1);
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(6)));
}

/**
 * Draws series of {name, points: [[x, y]]} as lines or, given `categories`, as bars.
 * An axis is {title, format, range}; without a range it spans the points.
 */
function chart(series, xAxis, yAxis, categories) {
  const [left, right, top, bottom] = [50, 440, 10, 220];
  const points = series.flatMap((one) => one.points);
  const marks = [xAxis, yAxis].map((axis, index) => {
    const values = axis.range ?? points.map((point) => point[index]).sort((a, b) => a - b);
    return ticks(values[0], values.at(-1));
  });
  const scale = (value, low, high, start, end) => start + ((end - start) * (value - low)) / (high - low);
  const span = categories ? [-0.5, categories.length - 0.5] : [marks[0][0], marks[0].at(-1)];
  const x = (value) => scale(value, ...span, left, right);
  const y = (value) => scale(value, marks[1][0], marks[1].at(-1), bottom, top);
  const [xFormat, yFormat] = [xAxis.format ?? String, yAxis.format ?? String];
  const label = (text, atX, atY, anchor) => svg("text", { x: atX, y: atY, "text-anchor": anchor }, text);

  const draw = ({ name, points }, index) => {
    const width = (0.8 * (x(1) - x(0))) / series.length;
    const mark = ([at, value]) => {
      const tip = svg(
        "title",
        {},
        `${name}, ${categories ? categories[at] : xFormat(at)}: ${yFormat(value)}`,
      );
      if (!categories) return svg("circle", { cx: x(at), cy: y(value), r: 3 }, tip);
      const start = x(at) + width * (index - series.length / 2);
      return svg("rect", { x: start, y: y(value), width: width - 1, height: bottom - y(value) }, tip);
    };
    const path = categories
      ? []
      : svg("polyline", { points: points.map(([a, b]) => [x(a), y(b)]).join(" ") });
    return svg("g", { class: `series-${index % 4}` }, path, points.length <= 40 ? points.map(mark) : []);
  };
  const picture = svg(
    "svg",
    { viewBox: "0 0 465 266", role: "img", "aria-label": `${yAxis.title} by ${xAxis.title}` },
    marks[1].map((value) => [
      svg("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
      label(yFormat(value), left - 6, y(value) + 4, "end"),
    ]),
    categories?.map((name, at) => label(name, x(at), bottom + 19, "middle")) ??
      marks[0].map((value) => label(xFormat(value), x(value), bottom + 19, "middle")),
    label(xAxis.title, (left + right) / 2, bottom + 40, "middle"),
    series.map(draw),
  );
  const legend = series.map(({ name }, index) => html("span", { class: `series-${index % 4}` }, `● ${name}`));
  return [html("div", { class: "words faint" }, legend), picture];
}

/** What to call one of a page's languages, given as {side, tag}. */
function languageName({ side, tag }) {
  try {
    return tag ? new Intl.DisplayNames("en", { type: "language" }).of(tag.replace("_", "-")) : side;
  } catch {
    return tag;
  }
}

/** What a word has in common with its other cases and encodings. */
const fold = (text) =>
  text
    .normalize()
    .toLowerCase()
    .replace(/\u00ad|\u200b|\u200c|\u200d/g, "");
