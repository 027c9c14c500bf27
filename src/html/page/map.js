// The map of both languages, and a close-up of one word with its translation.

function wordMap() {
  const { extent, split, x, y, near } = data.map;
  const drawn = [split, x.length - split];
  const all = x.map((_, point) => point);
  const pointWord = (point) => (point < split ? wordAt(0, point) : wordAt(1, point - split));
  const ownPoint = ({ side, row }) => (row < drawn[side] ? row + side * split : undefined);
  const nearPoints = ({ side, row }) => near[side][row] ?? [];
  const caption = html("div", { "aria-live": "polite" });
  /** The chosen word and its translation, each with its own point or else the nearest one. */
  let pair;

  /** A canvas that shows the square that `frame` returns as [left, top, size]. */
  function view(name, frame, isLabelled) {
    const canvas = html("canvas", { role: "img", "aria-label": name });
    const place = (point) => {
      const [left, top, size] = frame();
      return [
        (canvas.clientWidth * (x[point] - left)) / size,
        (canvas.clientHeight * (y[point] - top)) / size,
      ];
    };
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const distances = all.map(place).map(([atX, atY]) => Math.hypot(atX - offsetX, atY - offsetY));
      choose(pointWord(distances.indexOf(Math.min(...distances))));
    });
    const draw = () => {
      [canvas.width, canvas.height] = [
        canvas.clientWidth * devicePixelRatio,
        canvas.clientHeight * devicePixelRatio,
      ];
      const pen = canvas.getContext("2d");
      pen.scale(devicePixelRatio, devicePixelRatio);
      const style = getComputedStyle(canvas);
      const colors = ["--series-0", "--series-1"].map((name) => style.getPropertyValue(name));
      paintPoints(pen, place, colors, style);
      if (isLabelled) paintLabels(pen, place, colors, style);
    };
    return { canvas, draw };
  }

  function paintPoints(pen, place, colors, style) {
    const dot = (point, radius) => {
      pen.beginPath();
      pen.arc(...place(point), radius, 0, 2 * Math.PI);
    };
    pen.globalAlpha = 0.45;
    for (const point of all) {
      pen.fillStyle = colors[Number(point >= split)];
      dot(point, 2);
      pen.fill();
    }
    pen.globalAlpha = 1;
    pen.strokeStyle = style.color;
    pen.beginPath();
    for (const { point } of pair) pen.lineTo(...place(point));
    pen.stroke();
    pen.lineWidth = 2.5;
    for (const { point, side } of pair) {
      pen.strokeStyle = colors[side];
      dot(point, 6 + 3 * side);
      pen.stroke();
    }
  }

  function paintLabels(pen, place, colors, style) {
    const { clientWidth, clientHeight } = pen.canvas;
    const taken = [];
    const write = ({ text, side }, left, base, width) => {
      taken.push({ left, right: left + width, base });
      pen.fillStyle = colors[side];
      pen.strokeText(text, left, base, width);
      pen.fillText(text, left, base, width);
    };
    pen.strokeStyle = style.getPropertyValue("--card");
    pen.lineWidth = 4;
    pen.lineJoin = "round";
    pen.font = `700 17px ${style.fontFamily}`;
    // The upper of the pair is named above its ring and the lower below, so that neither hides the other.
    for (const [index, word] of [...pair].sort((a, b) => y[a.point] - y[b.point]).entries()) {
      const [atX, atY] = place(word.point);
      const width = Math.min(pen.measureText(word.text).width, clientWidth - 8);
      const left = Math.max(4, Math.min(atX - width / 2, clientWidth - width - 4));
      write(word, left, atY + (index ? 28 : -16), width);
      taken.push({ left: atX - 8, right: atX + 8, base: atY + 5 });
    }
    pen.font = `12px ${style.fontFamily}`;
    const named = pair.map(ownPoint);
    for (const point of new Set([...nearPoints(pair[0]), ...all])) {
      const [atX, atY] = place(point);
      if (named.includes(point) || atX < 0 || atY < 0 || atX > clientWidth || atY > clientHeight) continue;
      const { width } = pen.measureText(pointWord(point).text);
      const isFree = ([left, base]) =>
        left > 0 &&
        left + width < clientWidth &&
        base > 14 &&
        base < clientHeight - 4 &&
        taken.every(
          (box) => left > box.right + 3 || left + width + 3 < box.left || Math.abs(base - box.base) > 17,
        );
      const spots = [atX + 6, atX - 6 - width].flatMap((left) => [
        [left, atY - 3],
        [left, atY + 13],
      ]);
      const spot = spots.find(isFree);
      if (spot) write(pointWord(point), ...spot, width);
    }
  }

  /** A square around both words of the pair, with room for their names. */
  function closeUp() {
    const [xs, ys] = [x, y].map((axis) => [pair[0], pair.at(-1)].map(({ point }) => axis[point]));
    const size = Math.max(extent / 7, 1.6 * Math.abs(xs[0] - xs[1]), 1.6 * Math.abs(ys[0] - ys[1]));
    return [(xs[0] + xs[1] - size) / 2, (ys[0] + ys[1] - size) / 2, size];
  }

  const views = [
    view("The whole map", () => [-0.03 * extent, -0.03 * extent, 1.06 * extent], false),
    view("The chosen word and its translation", closeUp, true),
  ];
  const redraw = () => {
    for (const { draw } of views) draw();
  };

  function choose(word) {
    const [translation, confidence] = translationsOf(word)[0] ?? [];
    const words = translation ? [word, translation] : [word];
    const points = words.map((one) => ownPoint(one) ?? nearPoints(one)[0]);
    pair = words.map((one, index) => ({ ...one, point: points[index] ?? points[1 - index] ?? 0 }));
    const neighbors = nearPoints(word).filter((point) => point !== ownPoint(word));
    const button = (other) => html("button", { click: () => choose(other) }, wordText(other));
    const heading = html(
      "p",
      { tabindex: -1 },
      html("b", {}, wordText(word)),
      translation
        ? [" → ", wordText(translation), ` (${confidenceText(confidence)})`]
        : " has no translation.",
    );
    const isStandIn = words.some((one) => ownPoint(one) === undefined);
    const hadFocus = caption.contains(document.activeElement);
    caption.replaceChildren(
      heading,
      html(
        "div",
        { class: "words" },
        neighbors.length ? html("span", { class: "faint" }, "Nearest on the map:") : [],
        neighbors.map(pointWord).map(button),
      ),
      isStandIn
        ? faint("A word that is too rare to have its own dot is shown at a dot close to it in meaning.")
        : "",
    );
    // The button that was pressed is gone, and the keyboard would start again from the top of the page.
    if (hadFocus) heading.focus({ preventScroll: true });
    redraw();
  }

  const node = section(
    "Both languages on one map",
    faint(
      "A t-SNE of the most frequent words of ",
      html("b", { class: "series-0" }, languages[0]),
      " and ",
      html("b", { class: "series-1" }, languages[1]),
      ". In a sound alignment the colours mix, and neighbours mean the same. Choose a dot, or a word in a table.",
    ),
    columns(views.map(({ canvas }) => canvas)),
    caption,
  );
  new ResizeObserver(redraw).observe(views[0].canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  choose(wordAt(0, split >> 1));
  return { node, choose };
}
