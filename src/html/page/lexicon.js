// The words of both languages, and their translations. A word is {side, row, text}.

const SAMPLES = 8;
const RESULTS = 12;

const languages = data.languages.map(languageName);
const wordAt = (side, row) => ({ side, row, text: data.lexicon.words[side][row] });

/** What `translate` answers, as [word, confidence]. A word that is only listed as a translation has none. */
function translationsOf({ side, row }) {
  const numbers = data.lexicon.translations[side][row] ?? [];
  return numbers.flatMap((place, at) => (at % 2 ? [] : [[wordAt(1 - side, place), numbers[at + 1] / 1e4]]));
}

const confidenceText = (confidence) =>
  confidence === 1 ? "known" : confidence < 0.005 ? "<1%" : percent(Math.min(confidence, 0.99));
const wordText = ({ side, text }) => html("bdi", { class: `series-${side}` }, text);

function lexiconCells(word, most, map) {
  const click = () => {
    map.choose(word);
    map.node.scrollIntoView({ block: "nearest" });
  };
  const candidates = translationsOf(word)
    .slice(0, most)
    .map(([other, confidence]) =>
      html("span", {}, wordText(other), " ", html("span", { class: "faint" }, confidenceText(confidence))),
    );
  return [
    html("button", { click }, wordText(word)),
    // A word whose vector is all zeros has no translation.
    html(
      "span",
      { class: "words" },
      candidates.length ? candidates : html("span", { class: "faint" }, "none"),
    ),
  ];
}

function sampleSection(map) {
  const words = data.lexicon.rows[0];
  // The very first ranks are punctuation and function words.
  const first = Math.min(100, words / 10);
  const rank = (index) => Math.floor(first * (words / first) ** (index / SAMPLES));
  const rows = [...new Set(Array.from({ length: SAMPLES }, (_, index) => rank(index)))];
  const cells = rows.map((row) => lexiconCells(wordAt(0, row), 1, map));
  return section(
    "Sample translations",
    faint("From common words to rare ones, chosen by rank alone."),
    html("div", { class: "lexicon" }, table([languages[0], `${languages[1]}, with confidence`], cells)),
  );
}

function lexiconSection(map) {
  const key = (text) => fold(text).replace(/[_\s]+/g, " ");
  const listed = data.lexicon.translations
    .flatMap((lists, side) => lists.map((_, row) => wordAt(side, row)))
    .map((word) => ({ ...word, key: key(word.text) }));
  const isWhole = data.lexicon.rows.every((rows, side) => rows === data.sizes[side]);
  const absence = isWhole
    ? "is not among the words of either language."
    : "is not on this page, which holds only the commonest words. The model itself may have it.";
  const notice = html("p", { role: "status" });
  const results = html("div", { id: "results", class: "lexicon" });
  const search = (typed) => {
    const query = key(typed);
    const fit = (word) =>
      word.text === typed ? 4 : word.key === query ? 3 : word.key.startsWith(query) ? 2 : 1;
    const found = listed.filter((word) => word.key.includes(query) && (query || word.side === 0));
    const shown = found.sort((a, b) => fit(b) - fit(a) || a.row - b.row).slice(0, RESULTS);
    const isAbsent = query && !(shown.length && fit(shown[0]) >= 3);
    const others = shown.length ? " These words contain it:" : "";
    notice.replaceChildren(...(isAbsent ? ["“", html("bdi", {}, typed), `” ${absence}${others}`] : []));
    const cells = shown.map((word) => lexiconCells(word, Infinity, map));
    results.replaceChildren(
      shown.length ? table(["Word", "Translations, with confidence"], cells) : "",
      found.length > shown.length ? faint(`${shown.length} of ${count(found.length)} shown.`) : "",
    );
    if (query && !isAbsent) map.choose(shown[0]);
  };
  search("");
  const placeholder = `Search in ${data.languages.every(({ tag }) => tag) ? languages.join(" or ") : "either language"}`;
  const input = (event) => search(event.target.value.trim());
  const field = html("input", { type: "search", dir: "auto", placeholder, "aria-label": placeholder, input });
  return section("Lexicon", field, notice, results);
}

function cutSection() {
  const { tested, words } = data.cuts;
  // Once every word is kept, lower accuracies add nothing.
  const rows = data.cuts.rows.filter((_, at, all) => all[at - 1]?.cut !== 0);
  const cells = ({ accuracy, cut, kept }) =>
    cut === null
      ? [percent(accuracy), "out of reach", "–"]
      : [percent(accuracy), cut.toFixed(2), count(kept)];
  return section(
    "Where to cut",
    faint(
      "Keep the first translations of at least this confidence, with ",
      html("code", {}, "export --min-confidence"),
      tested
        ? ". The accuracy is measured on the test words."
        : ". The accuracy is the model's own estimate.",
    ),
    html(
      "div",
      { id: "cuts" },
      table(["Wanted accuracy", "Cut at", `Kept, of ${count(words)} words`], rows.map(cells)),
    ),
  );
}
