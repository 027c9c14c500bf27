// What a test dictionary shows.

function accuracySections({ scores, calibration, errors, repeated }) {
  const { bands } = scores;
  const share = { format: (value) => percent(value), range: [0, 1] };
  const words = (list) => list.map((text, index) => [index ? ", " : "", html("bdi", {}, text)]);
  const thousands = (rank) => Number((rank / 1000).toFixed(1));
  const gap = calibration.reduce((sum, bin) => sum + bin.covered * Math.abs(bin.p_at_1 - bin.confidence), 0);
  return [
    columns(
      section(
        "Accuracy by frequency",
        faint(`Test words in each band: ${bands.map((band) => count(band.covered)).join("; ")}.`),
        chart(
          [{ name: "first translation right", points: bands.map((band, index) => [index, band.p_at_1]) }],
          { title: "frequency rank, in thousands" },
          { title: "accuracy", ...share },
          bands.map((band) => `${thousands(band.ranks[0])}–${thousands(band.ranks[1])}`),
        ),
      ),
      section(
        "Calibration",
        faint(
          `On average, confidence is ${((100 * gap) / scores.covered).toFixed(1)} points from the share that is right.`,
        ),
        chart(
          [
            { name: "share right", points: calibration.map((bin) => [bin.confidence, bin.p_at_1]) },
            {
              name: "perfect calibration",
              points: [
                [0, 0],
                [1, 1],
              ],
            },
          ],
          { title: "confidence", ...share },
          { title: "accuracy", ...share },
        ),
      ),
    ),
    columns(
      section(
        "Errors on the commonest words",
        faint("A test dictionary is never complete, so some of these may be right."),
        table(
          ["Word", "Given", "Expected", "Its rank"],
          errors.map(([word, given, gold, rank]) => [
            words([word]),
            words([given]),
            words(gold),
            rank ?? "over 10",
          ]),
        ),
      ),
      section(
        "The commonest wrong answers",
        faint(
          repeated.length ? "Each was given for several test words." : "No wrong answer was given twice.",
        ),
        repeated.length
          ? table(
              ["Given", "Times", "For"],
              repeated.map(([given, times, all]) => [words([given]), times, words(all)]),
            )
          : [],
      ),
    ),
  ];
}
