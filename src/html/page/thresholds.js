// The page of an inferred dictionary's scores.

const { from, to, scores } = data;
const best = scores.reduce((best, score) => (score.f1 > best.f1 ? score : best));
const usual = scores.find((score) => score.threshold === data.usual) ?? best;
const share = { format: (value) => percent(value), range: [0, 1] };
const threshold = (score) => Number(score.threshold.toFixed(2));
const MEASURES = { precision: "precision", recall: "recall", f1: "F1", coverage: "coverage" };

// Where no pair is left, precision is not defined.
const judged = scores.filter((score) => score.judged_pairs > 0);
const curves = Object.entries(MEASURES).map(([key, name]) => ({
  name,
  points: (key === "precision" ? judged : scores).map((score) => [threshold(score), score[key]]),
}));
const tradeOff = { name: "precision", points: judged.map((score) => [score.recall, score.precision]) };
const cells = (score) => [
  threshold(score),
  ...Object.keys(MEASURES).map((key) => percent(score[key], 1)),
  count(score.judged_pairs),
];

show(
  `${from} → ${to}`,
  `An inferred dictionary, scored on ${count(best.gold_pairs)} gold pairs by TIAD's protocol`,
  section(
    "Result",
    html(
      "p",
      { class: "verdict" },
      `At a threshold of ${threshold(usual)}, ${percent(usual.precision, 1)} of the judged pairs are right and `,
      `${percent(usual.recall, 1)} of the gold pairs are found, for an F1 of ${percent(usual.f1, 1)}.`,
    ),
    faint(`In hindsight, the best F1 is ${percent(best.f1, 1)}, at ${threshold(best)}.`),
  ),
  columns(
    section(
      "By threshold",
      chart(curves, { title: "least confidence", range: [0, 1] }, { title: "scores", ...share }),
    ),
    section(
      "Precision against recall",
      chart([tradeOff], { title: "recall", ...share }, { title: "precision", ...share }),
    ),
  ),
  section("All scores", table(["Threshold", ...Object.values(MEASURES), "judged"], scores.map(cells))),
);
