// What a test dictionary shows.

function accuracySections({ scores, bands, calibration, errors, repeated }) {
  const share = { format: (value) => percent(value), range: [0, 1] };
  const words = (list) => list.map((text, index) => [index ? ", " : "", html("bdi", {}, text)]);
  const thousands = (rank) => Number((rank / 1000).toFixed(1));
  const series = (name, key) => ({ name, points: bands.map((band, index) => [index, band[key]]) });
  const gap = calibration.reduce((sum, bin) => sum + bin.words * Math.abs(bin.first - bin.confidence), 0);
  return [
    columns(
      section(
        "Accuracy by frequency",
        faint(`Test words in each band: ${bands.map((band) => count(band.words)).join("; ")}.`),
        chart(
          [series("first translation right", "first"), series("right within five", "five")],
          { title: "frequency rank, in thousands" },
          { title: "accuracy", ...share },
          bands.map((band) => `${thousands(band.from)}–${thousands(band.to)}`),
        ),
      ),
      section(
        "Calibration",
        faint(
          `On average, confidence is ${((100 * gap) / scores.covered).toFixed(1)} points from the share that is right.`,
        ),
        chart(
          [
            { name: "share right", points: calibration.map((bin) => [bin.confidence, bin.first]) },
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
