// The page on which a speaker of the language checks entries, one at a time.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const WORD = /([\p{L}\p{M}\p{N}\u200c\u200d]+)/u;

const { questions } = data;
const names = data.languages.map(languageName);
const isNamed = data.languages.every(({ tag }) => tag);
const answers = keptAnswers(showQuestion);

/** The attributes of each language's text. A sentence takes its direction from them, not from its first word. */
const writing = [questions, questions.map(({ candidates }) => candidates[0])].map((words, side) => ({
  dir: 2 * words.filter(({ word }) => RIGHT_TO_LEFT.test(word)).length > words.length ? "rtl" : "ltr",
  lang: data.languages[side].tag ?? "",
}));

const current = () => questions[answers.at()];
const marks = () => current().candidates.map((_, place) => answers.of(answers.at()).marks[place] ?? null);
const button = (label, click, attributes) => html("button", { type: "button", click, ...attributes }, label);

function mark(place, value) {
  if (!current()?.candidates[place]) return;
  answers.set({ marks: marks().map((old, at) => (at !== place ? old : old === value ? null : value)) });
  refresh();
}

/** Marks the first candidate that has no mark yet. */
function markNext(value) {
  const place = marks().indexOf(null);
  mark(place, value);
  if (value) step(1);
  else if (marks().every((mark) => mark === 0)) field.focus();
}

function rejectAll() {
  answers.set({ marks: marks().map(() => 0) });
  refresh();
  field.focus();
}

function go(at) {
  answers.go(Math.max(0, Math.min(at, questions.length)));
  showQuestion();
  card.querySelector("h2").focus({ preventScroll: true });
  scrollTo(0, 0);
}

const step = (by) => go(answers.at() + by);

function undo() {
  answers.undo();
  step(0);
}

function save() {
  if (answers.answered().length) answers.save();
  refresh();
}

/** A sentence in which the forms of an entry stand out. */
function sentence(text, side, { word, forms }) {
  const sought = new Set([word, ...forms].flatMap((form) => fold(form).match(new RegExp(WORD, "gu")) ?? []));
  const pieces = text.split(WORD).map((piece) => (sought.has(fold(piece)) ? html("mark", {}, piece) : piece));
  return html("p", { class: "example", ...writing[side] }, pieces);
}

const formsOf = ({ forms }, side) =>
  forms.length ? html("p", { class: "forms faint", ...writing[side] }, forms.join(" · ")) : [];

function candidateRow(candidate, place) {
  const { word, example } = candidate;
  const choice = (value, sign, name) =>
    button([html("span", { "aria-hidden": true }, sign), html("small", {}, name)], () => mark(place, value), {
      class: `choice ${name.toLowerCase()}`,
      "aria-label": `${name}: ${word}`,
    });
  return html(
    "li",
    {},
    html("kbd", { "aria-hidden": true }, place + 1),
    html(
      "div",
      { class: "wording" },
      html("p", { class: "word series-1", ...writing[1] }, word),
      formsOf(candidate, 1),
    ),
    choice(0, "✕", "Wrong"),
    choice(1, "✓", "Right"),
    // Five open examples would push the rest of the question off a phone's screen.
    example?.target
      ? html(
          "details",
          place ? {} : { open: "" },
          html("summary", { class: "faint" }, "Example"),
          sentence(example.target, 1, candidate),
          example.parallel ? sentence(example.source, 0, current()) : [],
        )
      : [],
  );
}

function questionParts(question) {
  // A sentence that translates none of the candidates' sentences belongs to the headword.
  const own = question.candidates.find(({ example }) => example?.source && !example.parallel)?.example.source;
  field.value = answers.of(answers.at()).typed;
  return [
    faint(`Word ${count(answers.at() + 1)} of ${count(questions.length)}`),
    html("h2", { class: "series-0", tabindex: -1, ...writing[0] }, question.word),
    formsOf(question, 0),
    own ? sentence(own, 0, question) : [],
    html("p", { class: "ask" }, `Which of these are right${isNamed ? ` in ${names[1]}` : ""}?`),
    html("ol", {}, question.candidates.map(candidateRow)),
    correction,
  ];
}

function closingParts() {
  const open = questions.findIndex((_, at) => !answers.decisions(at).length);
  return [
    html("h2", { tabindex: -1 }, "That was the last word. Thank you!"),
    html("p", {}, "Press “Save answers”, and send the file back to the person who gave you this page."),
    open < 0 ? [] : button("Go to the first skipped word", () => go(open), { class: "action" }),
  ];
}

function showQuestion() {
  card.replaceChildren(...(current() ? questionParts(current()) : closingParts()).flat());
  refresh();
}

/** Brings all up to date but the question's text, so that the focus stays where it is. */
function refresh() {
  const done = answers.answered().length;
  for (const [place, row] of [...card.querySelectorAll("li")].entries()) {
    const value = marks()[place];
    row.className = ["rejected", "accepted"][value] ?? (place === marks().indexOf(null) ? "next" : "");
    for (const [own, choice] of [...row.querySelectorAll(".choice")].entries()) {
      choice.setAttribute("aria-pressed", value === own);
    }
  }
  const isAnswered = current() && answers.decisions(answers.at()).length > 0;
  controls.next.textContent = isAnswered ? "Next →" : "Skip →";
  controls.next.classList.toggle("main", Boolean(isAnswered));
  controls.save.classList.toggle("main", !current());
  controls.next.disabled = !current();
  controls.back.disabled = answers.at() === 0;
  controls.undo.disabled = !answers.canUndo();
  controls.save.disabled = done === 0;
  progress.value = done;
  const saving = answers.isSaved() ? ", and saved. Send the file back when you stop." : "";
  status.textContent = `${count(done)} of ${count(questions.length)} answered${done ? saving : ""}`;
  welcome.hidden = answers.at() > 0;
  forgetful.hidden = answers.isKept();
  if (overview.open) listAnswers();
}

function listAnswers() {
  const cells = (at) => [
    button(html("bdi", { class: "series-0" }, questions[at].word), () => go(at)),
    html(
      "span",
      { class: "words" },
      answers.decisions(at).map(([word, mark]) => html(mark ? "b" : "s", {}, html("bdi", {}, word))),
    ),
  ];
  overview.lastChild.replaceChildren(table(["Word", "Your answer"], answers.answered().map(cells)));
}

const KEYS = {
  y: () => current() && markNext(1),
  n: () => current() && markNext(0),
  x: () => current() && rejectAll(),
  t: () => field.focus(),
  u: undo,
  s: save,
  enter: () => step(1),
  arrowright: () => step(1),
  arrowleft: () => step(-1),
};

function press(event) {
  if (event.target === field || event.altKey || event.repeat) return;
  if (event.key === "Enter" && event.target.closest("button, summary")) return;
  // With a keyboard for another script, a key counts by its place.
  const key = (
    /^[a-z\d]+$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")
  ).toLowerCase();
  const plain = /^[1-9]$/.test(key) ? () => mark(key - 1, 1) : KEYS[key];
  const action = event.ctrlKey || event.metaKey ? { z: undo, s: save }[key] : plain;
  if (!action) return;
  event.preventDefault();
  action();
}

const field = html("input", {
  id: "typed",
  ...writing[1],
  maxlength: 200,
  autocomplete: "off",
  autocapitalize: "off",
  enterkeyhint: "next",
  input: () => {
    answers.set({ typed: field.value });
    refresh();
  },
  keydown: (event) => {
    // An input method takes Enter and Escape for itself. Safari only tells so by the code 229.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Enter") step(1);
    if (event.key === "Escape") card.querySelector("h2").focus();
  },
});
const correction = html(
  "div",
  { class: "correction" },
  button("✕ None is right", rejectAll, { class: "action" }),
  html("label", { for: "typed" }, "Or type a better translation"),
  field,
);
const controls = {
  back: button("← Back", () => step(-1), { class: "action" }),
  undo: button("Undo", undo, { class: "action" }),
  next: button("", () => step(1), { class: "action" }),
  save: button("Save answers", save, { class: "action" }),
};
const card = html("section", { class: "question" });
const progress = html("progress", { max: questions.length, "aria-label": "Words answered" });
const status = html("p", { class: "faint", role: "status" });
const forgetful = warning(
  "This browser cannot keep your work. Press “Save answers” before you close the page.",
);
const overview = html(
  "details",
  { toggle: listAnswers },
  html("summary", {}, "Your answers so far"),
  html("div", { class: "lexicon" }),
);
const shortcut = (keys, meaning) => html("span", {}, html("kbd", {}, keys), ` ${meaning}`);
const welcome = faint(
  "A computer guessed these translations. Mark those that you are sure of, and stop whenever you like: this ",
  "browser keeps your work. Then press “Save answers”, and send that file back.",
);
const help = [
  faint("The most useful words come first. To type several translations, put ; between them."),
  html(
    "p",
    { class: "words faint keys" },
    shortcut("Y", "right, and go on"),
    shortcut("N", "wrong"),
    shortcut("1–5", "right"),
    shortcut("X", "none is right"),
    shortcut("T", "type"),
    shortcut("Enter", "next"),
    shortcut("←", "back"),
    shortcut("U", "undo"),
    shortcut("S", "save"),
  ),
];

const title = isNamed ? `${names[0]} → ${names[1]}` : "Check translations";
document.title = `${title} · review`;
document
  .querySelector("main")
  .replaceChildren(
    html("header", {}, html("div", {}, html("h1", {}, title), status), controls.save, progress),
    forgetful,
    welcome,
    card,
    html("nav", {}, controls.back, controls.undo, controls.next),
    ...help,
    overview,
  );
addEventListener("keydown", press);
showQuestion();
