// The page of an alignment.

const VERDICTS = {
  good: "The alignment worked: the two languages line up word by word.",
  doubtful: "The alignment is doubtful: check a sample before you rely on it.",
  failed: "The alignment failed: its translations cannot be used.",
};
const SAMPLES = 8;
const RESULTS = 12;

const { run, languages, words, test } = data;
const map = wordMap();
const translationsOf = (row) =>
  data.translations[row].map(([word, score]) => [data.targets[word], score / 1000]);

function lexiconCells(row) {
  // A word whose vector is all zeros has no translation.
  const [[best, confidence] = ["", 0], ...others] = translationsOf(row);
  const click = () => {
    map.chooseRow(row);
    map.node.scrollIntoView({ block: "nearest" });
  };
  return [
    html("button", { class: "series-0", click }, html("bdi", {}, words[row])),
    html("bdi", { class: "series-1" }, best),
    [html("meter", { value: confidence, "aria-hidden": true }), confidence === 1 ? "known" : percent(confidence)],
    html(
      "span",
      { class: "words faint" },
      others.map(([text]) => html("bdi", {}, text)),
    ),
  ];
}

function verdictSection() {
  const { rating, evidence, advice, expectation } = run.verdict;
  const figure = (value, name) =>
    html("div", {}, html("b", {}, value), html("span", { class: "faint" }, name));
  const confident = data.translations.filter(([best]) => best?.[1] >= 500).length;
  const figures = [figure(count(confident), `of ${count(words.length)} words at 50% confidence or more`)];
  if (expectation) {
    const { common, rare, safe_entries } = expectation;
    figures.push(
      figure(percent(common), "of common words expected to be right"),
      figure(percent(rare), "of rare words expected to be right"),
      figure(count(safe_entries), "entries safe to use, nine in ten being right"),
    );
  }
  if (test) {
    const { p_at_1, p_at_5, covered, coverage } = test.scores;
    figures.push(
      figure(percent(p_at_1, 1), `right first, of ${count(covered)} test words`),
      figure(percent(p_at_5, 1), "right within five"),
      figure(percent(coverage, 1), "of the test words covered"),
    );
  }
  return section(
    `Verdict: ${rating}`,
    html("p", { class: `verdict ${rating}` }, VERDICTS[rating]),
    html(
      "ul",
      {},
      evidence.map(({ description }) => html("li", {}, description)),
    ),
    advice ? html("p", {}, advice) : faint("The verdict uses no test data."),
    html("div", { class: "figures" }, figures),
  );
}

function sampleSection() {
  // The very first ranks are punctuation and function words.
  const first = Math.min(100, words.length / 10);
  const rank = (index) => Math.floor(first * (words.length / first) ** (index / SAMPLES));
  const rows = [...new Set(Array.from({ length: SAMPLES }, (_, index) => rank(index)))];
  return section(
    "Sample translations",
    faint("From common words to rare ones, chosen by rank alone."),
    table(
      [...languages, "Confidence"],
      rows.map((row) => lexiconCells(row).slice(0, 3)),
    ),
  );
}

function lexiconSection() {
  const fold = (text) =>
    text
      .normalize()
      .toLowerCase()
      .replace(/\u200c|\u200d/g, "");
  const [sources, targets] = [words.map(fold), data.targets.map(fold)];
  const results = html("div", { id: "results" });
  const search = (typed) => {
    const query = fold(typed.trim());
    const fit = (text) => (text === query ? 3 : text.startsWith(query) ? 2 : Number(text.includes(query)));
    // A word outranks a translation that fits as well, and a first translation outranks a later one.
    const merit = (row) => {
      const fits = data.translations[row].map(([word], place) => fit(targets[word]) * (place ? 0.7 : 0.9));
      return Math.max(fit(sources[row]), ...fits);
    };
    const found = words.map((_, row) => [row, merit(row)]).filter(([, merit]) => merit > 0);
    const rows = found
      .sort((a, b) => b[1] - a[1])
      .slice(0, RESULTS)
      .map(([row]) => row);
    results.replaceChildren(
      table([...languages, "Confidence", "Other candidates"], rows.map(lexiconCells)),
      faint(`${rows.length} of ${count(found.length)} shown.`),
    );
    if (query && rows.length) map.chooseRow(rows[0]);
  };
  search("");
  const placeholder = "Search in either language";
  const input = (event) => search(event.target.value);
  return section(
    "Lexicon",
    words.length < data.sizes[0] ? faint(`This page holds the ${count(words.length)} commonest words.`) : [],
    html("input", { type: "search", placeholder, "aria-label": placeholder, input }),
    results,
  );
}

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
  columns(verdictSection(), sampleSection()),
  lexiconSection(),
  map.node,
  columns(curveSection(), hubnessSection()),
  ...(test ? accuracySections(test) : []),
);
