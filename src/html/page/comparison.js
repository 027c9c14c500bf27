// The page of a comparison of methods.

function heatMap({ pair, winner, cells }) {
  const alphas = [...new Set(cells.map(([[, target]]) => target))];
  const accuracies = cells.map(([, run]) => run.p_at_1);
  const [low, high] = [Math.min(...accuracies), Math.max(...accuracies)];
  const cell = ([both, run]) => {
    const strength = percent((0.6 * (run.p_at_1 - low)) / (high - low || 1));
    const attributes = {
      class: both.every((alpha, side) => alpha === winner[side]) ? "heat winner" : "heat",
      style: `background: color-mix(in srgb, var(--series-0) ${strength}, transparent)`,
      title: `verdict: ${run.rating}`,
    };
    return html(run.rating === "failed" ? "s" : "span", attributes, (100 * run.p_at_1).toFixed(1));
  };
  const row = (alpha) => [alpha, ...cells.filter(([[source]]) => source === alpha).map(cell)];
  return section(
    `Similarity order: ${pair}`,
    faint(
      "P@1 in percent, with the source's α down and the target's across. ",
      "The framed cell was chosen without the test dictionary; a struck one has the verdict failed.",
    ),
    html("div", { class: "grid" }, table(["α", ...alphas], alphas.map(row))),
  );
}

const resultCells = (row, isBest) => [
  isBest ? html("b", { class: "best good" }, row.method, " ", html("span", {}, "★\u00a0best")) : row.method,
  row.alphas ? `${row.pipeline} (α ${row.alphas.join(", ")})` : row.pipeline,
  [html("meter", { value: row.p_at_1, "aria-hidden": true }), percent(row.p_at_1, 1)],
  row.p_at_1_interval.map((bound) => percent(bound, 1)).join(" – "),
  `${row.failed} of ${row.runs.length}`,
];

function results(pair) {
  const rows = data.rows.filter((row) => row.pair === pair);
  const best = Math.max(...rows.map((row) => row.p_at_1));
  const isClose = rows.some((row) => row.p_at_1 < best && row.p_at_1_interval[1] >= best);
  return section(
    pair,
    table(
      ["Method", "Pipeline", "P@1", "95% interval", "Failed"],
      rows.map((row) => resultCells(row, row.p_at_1 === best)),
    ),
    isClose ? faint("The best result lies within another's interval, so its lead may be chance.") : [],
  );
}

show(
  "Methods compared",
  "Mean accuracy on the test dictionary, failed runs included",
  ...[...new Set(data.rows.map((row) => row.pair))].map(results),
  columns(data.grids.map(heatMap)),
);
