// A reviewer's answers: kept in the browser as they are given, and saved as a dictionary.
// An answer is {marks, typed}: for each candidate 1, 0 or nothing, and the reviewer's own translation.

function keptAnswers(onChangeElsewhere) {
  const name = `palama review ${data.name}`;
  const earlier = [];
  let work = { name, changes: 0, at: 0, answers: {}, isSaved: true };
  let isKept = true;

  /** Whether the browser allowed it. */
  function attempt(action) {
    try {
      action();
      return true;
    } catch {
      return false;
    }
  }

  function adopt(kept) {
    if (kept?.name === name && kept.changes >= work.changes) work = kept;
  }

  const load = () => attempt(() => adopt(JSON.parse(localStorage.getItem(name))));

  function keep() {
    work.changes += 1;
    isKept = attempt(() => localStorage.setItem(name, JSON.stringify(work)));
    // A local file's storage can come up empty after a reload, so the tab's history has a copy.
    attempt(() => history.replaceState(work, ""));
  }

  const of = (at) => work.answers[at] ?? { marks: [], typed: "" };
  const typedWords = ({ typed }) =>
    typed
      .split(/[;؛；]/)
      .map((word) => word.normalize().replace(/\s+/g, " ").trim())
      .filter(Boolean);

  /** A question's decisions as [translation, 1 or 0]. What was typed comes first, and overrules a mark. */
  function decisions(at) {
    const typed = typedWords(of(at));
    const marked = data.questions[at].candidates
      .map(({ word }, place) => [word, of(at).marks[place]])
      .filter(([word, mark]) => (mark === 0 || mark === 1) && !typed.includes(word));
    // A model may not tell `Paris` from `paris`, and then the last row counts.
    return [
      ...marked.filter(([, mark]) => !mark),
      ...typed.map((word) => [word, 1]),
      ...marked.filter(([, mark]) => mark),
    ];
  }

  const answered = () =>
    Object.keys(work.answers)
      .map(Number)
      .filter((at) => decisions(at).length);

  function file() {
    // A spreadsheet would run a cell that starts like a formula. `palama revise` takes the apostrophe off.
    const cell = (text) => `"${/^[\s']*[=+\-@]/.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
    const lines = answered().flatMap((at) =>
      decisions(at).map(([translation, mark]) => {
        const words = [data.questions[at].word, translation].map(cell);
        return [...(data.languages[0].side === "source" ? words : words.reverse()), mark].join(",");
      }),
    );
    // Without the byte-order mark, Excel does not read UTF-8.
    return new Blob([`\ufeffsource,target,decision\r\n${lines.join("\r\n")}\r\n`], { type: "text/csv" });
  }

  function change(changes) {
    Object.assign(work, changes);
    keep();
  }

  adopt(history.state);
  isKept = load() && attempt(() => localStorage.setItem("palama", ""));
  addEventListener("storage", ({ key }) => {
    if (key !== name) return;
    load();
    onChangeElsewhere();
  });
  addEventListener("beforeunload", (event) => {
    if (!isKept && !work.isSaved) event.preventDefault();
  });

  return {
    of,
    decisions,
    answered,
    at: () => work.at,
    isKept: () => isKept,
    isSaved: () => work.isSaved,
    canUndo: () => earlier.length > 0,
    go: (at) => change({ at }),
    /** Changes the current answer. The letters of one typed word are undone together. */
    set(parts) {
      const isTyping = "typed" in parts;
      const last = earlier.at(-1);
      if (!(isTyping && last?.isTyping && last.at === work.at))
        earlier.push({ at: work.at, answer: of(work.at), isTyping });
      work.answers[work.at] = { ...of(work.at), ...parts };
      change({ isSaved: false });
    },
    undo() {
      if (!earlier.length) return;
      const { at, answer } = earlier.pop();
      work.answers[at] = answer;
      change({ at, isSaved: false });
    },
    save() {
      const download = `${["decisions", ...data.languages.flatMap(({ tag }) => tag ?? [])].join("-")}.csv`;
      html("a", { href: URL.createObjectURL(file()), download }).click();
      change({ isSaved: true });
    },
  };
}
