// The page of an alignment.

const VERDICTS = {
  good: "The two languages line up word by word.",
  doubtful: "The alignment is doubtful: check a sample before you rely on it.",
  failed: "The alignment failed: its translations cannot be used.",
};
/** The least accuracy of each grade, its colour, and what such a dictionary is good for. */
const GRADES = [
  [0.8, "good", "Most entries can be used as they are."],
  [0.6, "good", "Check the less confident entries before you use them."],
  [0.4, "doubtful", "This is a draft: only its confident entries can go unchecked."],
  [0, "doubtful", "Most are wrong, so treat them as suggestions for a person to check."],
];

const { run, test } = data;
const map = wordMap();

function headline() {
  const { rating, expectation } = run.verdict;
  // Words that the model was given would flatter it.
  const isFair = test && 10 * test.scores.seeded <= test.scores.covered;
  const accuracy = isFair ? test.scores.p_at_1 : expectation?.overall;
  if (rating === "failed" || accuracy === undefined) {
    return html("p", { class: `verdict ${rating}` }, VERDICTS[rating]);
  }
  const [, colour, use] = GRADES.find(([least]) => accuracy >= least);
  const claim = isFair
    ? `The first translation is right for ${percent(accuracy)} of the test words.`
    : `Expect about ${percent(accuracy)} of first translations to be right.`;
  return [
    html("p", { class: `verdict ${rating === "good" ? colour : rating}` }, `${claim} ${use}`),
    html("p", {}, VERDICTS[rating]),
  ];
}

function verdictSection() {
  const { rating, evidence, advice, expectation } = run.verdict;
  const figure = (value, name) =>
    html("div", {}, html("b", {}, value), html("span", { class: "faint" }, name));
  const figures = [];
  if (expectation) {
    figures.push(
      figure(percent(expectation.common), "of common words expected to be right"),
      figure(percent(expectation.rare), "of rare words expected to be right"),
    );
  }
  const { p_at_1, p_at_5, covered, coverage, seeded } = test?.scores ?? {};
  if (test) {
    figures.push(
      figure(percent(p_at_1, 1), `right first, of ${count(covered)} test words`),
      figure(percent(p_at_5, 1), "right within five"),
      figure(percent(coverage, 1), "of the test words covered"),
    );
  }
  return section(
    `Verdict: ${rating}`,
    headline(),
    seeded
      ? warning(
          `${count(seeded)} of the ${count(covered)} test words were in the training dictionary, `,
          "which flatters every test score on this page.",
        )
      : [],
    html(
      "ul",
      { class: "faint" },
      evidence.map(({ description }) => html("li", {}, description)),
    ),
    advice ? html("p", {}, advice) : [],
    html("div", { class: "figures" }, figures),
  );
}

const untestedSection = () =>
  section(
    "Accuracy, calibration and errors",
    faint(
      "These need a dictionary of right answers, and this page was made without one. To see them, add ",
      html("code", {}, "--test DICTIONARY"),
      " to ",
      html("code", {}, "palama report"),
      ".",
    ),
  );

function curveSection() {
  const points = run.curve.map((value, index) => [index + 1, value]);
  const curve = () => chart([{ name: "objective", points }], { title: "iteration" }, { title: "objective" });
  return section(
    "Learning curve",
    faint(
      `Method ${run.method}, seed ${run.seed}, ${count(run.seed_pairs)} given pairs; start: ${run.start}.`,
    ),
    points.length > 1
      ? [curve(), faint("It can jump where a stage begins, since stages measure different words.")]
      : html("p", {}, "The map was fitted in one step, so there is no curve."),
  );
}

function hubnessSection() {
  const { bars, shares, hubs } = data.hubness;
  const last = (index) => bars[index + 1] - 1;
  const name = (least, index) =>
    index + 1 === bars.length ? `${least}+` : last(index) === least ? `${least}` : `${least}–${last(index)}`;
  const series = ["nearest neighbour", "corrected"].map((name, index) => ({
    name,
    points: [...shares[index].entries()],
  }));
  const axis = {
    title: "share of words",
    format: (value) => percent(value),
    range: [0, Math.max(...shares.flat())],
  };
  return section(
    "Hubness",
    faint(
      "A hub is the nearest neighbour of many words. The ranking corrects for that. ",
      `These are the ${count(data.hubness.words)} commonest words.`,
    ),
    chart(series, { title: "words that share the same first translation" }, axis, bars.map(name)),
    faint(
      "The largest hubs, before and after: ",
      hubs.map(([hub, before, after], index) => [
        index ? "; " : "",
        html("bdi", {}, hub),
        `\u00a0${before}\u00a0→\u00a0${after}`,
      ]),
    ),
  );
}

show(
  `${languages[0]} → ${languages[1]}`,
  `${count(data.sizes[0])} and ${count(data.sizes[1])} words in ${data.dimension} dimensions, aligned by palama`,
  verdictSection(),
  columns(sampleSection(map), cutSection()),
  lexiconSection(map),
  map.node,
  columns(curveSection(), hubnessSection()),
  ...(test ? accuracySections(test) : [untestedSection()]),
);
