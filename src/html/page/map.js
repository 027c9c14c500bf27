// The map of both languages, and a close-up of one word's neighbourhood.
// A word is {text, side, near}: `near` lists the points nearest to it, its own first if it has one.

function wordMap() {
  const { extent, split, targets, x, y, near } = data.map;
  const sourceWord = (row) => ({
    text: data.words[row],
    side: 0,
    near: near[row],
    point: row < split ? row : null,
  });
  const pointWord = (point) =>
    point < split
      ? sourceWord(point)
      : { text: targets[point - split], side: 1, near: near[data.words.length + point - split], point };
  const all = x.map((_, point) => point);
  const caption = html("div", { "aria-live": "polite" });
  let chosen;

  /** A canvas that shows the square that `frame` returns as [left, top, size]. */
  function view(name, frame, labelled) {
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
      paint(pen, place, labelled(), canvas);
    };
    return { canvas, draw };
  }

  function paint(pen, place, labelled, canvas) {
    const style = getComputedStyle(canvas);
    const colors = ["--series-0", "--series-1"].map((name) => style.getPropertyValue(name));
    for (const point of all) {
      const isNear = chosen.near.includes(point);
      pen.fillStyle = colors[Number(point >= split)];
      pen.globalAlpha = isNear ? 1 : 0.45;
      pen.beginPath();
      pen.arc(...place(point), isNear ? 4 : 2, 0, 2 * Math.PI);
      pen.fill();
    }
    pen.globalAlpha = 1;
    pen.strokeStyle = style.color;
    pen.beginPath();
    pen.arc(...place(center()), 10, 0, 2 * Math.PI);
    pen.stroke();

    pen.strokeStyle = style.getPropertyValue("--card");
    pen.lineWidth = 3;
    pen.lineJoin = "round";
    const taken = [];
    for (const point of labelled) {
      const { text, side } = pointWord(point);
      const [atX, atY] = place(point);
      if (atX < 0 || atY < 0 || atX > canvas.clientWidth || atY > canvas.clientHeight) continue;
      pen.font = `${chosen.near.includes(point) ? "600 14px" : "12px"} ${style.fontFamily}`;
      const width = pen.measureText(text).width;
      const isFree = ([left, base]) =>
        left > 0 &&
        left + width < canvas.clientWidth &&
        base > 14 &&
        base < canvas.clientHeight - 4 &&
        taken.every(
          (box) => left > box.right + 3 || left + width + 3 < box.left || Math.abs(base - box.base) > 15,
        );
      const spots = [atX + 6, atX - 6 - width].flatMap((left) => [
        [left, atY - 3],
        [left, atY + 13],
      ]);
      const spot = spots.find(isFree);
      if (!spot) continue;
      taken.push({ left: spot[0], right: spot[0] + width, base: spot[1] });
      pen.fillStyle = colors[side];
      pen.strokeText(text, ...spot);
      pen.fillText(text, ...spot);
    }
  }

  const center = () => chosen.point ?? chosen.near[0];
  const reach = extent / 14;
  const views = [
    view(
      "The whole map",
      () => [-0.03 * extent, -0.03 * extent, 1.06 * extent],
      () => [],
    ),
    view(
      "The chosen word's neighbourhood",
      () => [x[center()] - reach, y[center()] - reach, 2 * reach],
      () => [...new Set([center(), ...chosen.near, ...all])],
    ),
  ];
  const redraw = () => {
    for (const { draw } of views) draw();
  };

  function choose(word) {
    chosen = word;
    const neighbors = word.near.filter((point) => point !== word.point).map(pointWord);
    const button = (other) =>
      html(
        "button",
        { class: `series-${other.side}`, click: () => choose(other) },
        html("bdi", {}, other.text),
      );
    const placing =
      word.point === null ? " It is too rare to be drawn, so the ring marks the nearest of them." : "";
    caption.replaceChildren(
      faint(
        "The drawn words nearest to ",
        html("b", {}, html("bdi", {}, word.text)),
        ` in the full space.${placing}`,
      ),
      html("div", { class: "words" }, neighbors.map(button)),
    );
    redraw();
  }

  const node = section(
    "Both languages on one map",
    faint(
      "A t-SNE of the most frequent words of ",
      html("b", { class: "series-0" }, data.languages[0]),
      " and ",
      html("b", { class: "series-1" }, data.languages[1]),
      ". In a sound alignment the colours mix, and neighbours mean the same. Choose a dot, or a word in a table.",
    ),
    columns(views.map(({ canvas }) => canvas)),
    caption,
  );
  new ResizeObserver(redraw).observe(views[0].canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  const chooseRow = (row) => choose(sourceWord(row));
  chooseRow(split >> 1);
  return { node, chooseRow };
}
