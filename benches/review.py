"""Simulate a reviewer from a dictionary, and score the revised model on words that the reviewer never saw.

The reviewer answers the questions of `palama review` whose word KNOWN lists. They reject candidates until one is
listed there, and accept that one. If none is, they type one of the word's translations, drawn at random. Each line
gives the order of the questions, the rows of the decisions file, and P@1 on SCORED in %, with its gain.
Choose constants with development words as SCORED; test words only score.
"""

import argparse
import json
import random
import subprocess
import tempfile
import unicodedata
from pathlib import Path
from typing import Any

from pairs import Dictionary, read_dictionary

Question = dict[str, Any]
Decision = tuple[str, str, int]
MOST_QUESTIONS = 20_000


def fold(word: str) -> str:
    """A model answers in its own spelling, whatever the case and the joiners of a typed word."""
    return unicodedata.normalize("NFC", word.lower().replace("\u200c", "").replace("\u200d", ""))


def answer(question: Question, known: Dictionary, chance: random.Random) -> list[Decision]:
    word, decisions = question["word"], []
    right = known[word.lower()]
    for candidate in (candidate["word"] for candidate in question["candidates"]):
        decisions.append((word, candidate, int(candidate.lower() in map(str.lower, right))))
        if decisions[-1][2]:
            return decisions
    return [*decisions, (word, chance.choice(right), 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("model", "known", "scored"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    parser.add_argument("--answers", type=int, default=1000, help="the questions that are answered")
    parser.add_argument("--shuffles", type=int, default=3, help="the random orders to compare with")
    parser.add_argument("--palama", type=Path, default=Path(__file__).parents[1] / "target/release/palama")
    arguments = parser.parse_args()

    def run(*command: str | Path, words: str = "") -> str:
        command = (arguments.palama, "--quiet", *command)
        return subprocess.run(command, input=words, stdout=subprocess.PIPE, text=True, check=True).stdout

    def accuracy(model: Path) -> float:
        return 100 * json.loads(run("evaluate", model, arguments.scored, "--json"))["p_at_1"]

    def check(model: Path, decisions: list[Decision]) -> None:
        words = "\n".join(dict.fromkeys(word for word, _, _ in decisions))
        lines = (line.split("\t") for line in run("translate", model, "-k", "24", words=words).splitlines())
        scores = {(word, other): float(score) for word, other, score in lines}
        accepted = {(word, fold(other)) for word, other, mark in decisions if mark}
        lost = accepted - {(word, fold(other)) for (word, other), score in scores.items() if score == 1}
        rejected = ((word, other) for word, other, _ in decisions if (word, fold(other)) not in accepted)
        back = [pair for pair in rejected if pair in scores]
        assert not lost and not back, f"accepted but not known: {lost}; rejected but offered: {back}"

    unseen = {word.lower() for word in read_dictionary(arguments.scored)}
    known = {word.lower(): right for word, right in read_dictionary(arguments.known).items()}
    known = {word: right for word, right in known.items() if word not in unseen}
    with tempfile.TemporaryDirectory() as folder:
        page, file, revised = (Path(folder, name) for name in ("page.html", "decisions.tsv", "revised.plm"))
        listed = ["--words", "-", "--questions", str(MOST_QUESTIONS)]
        run("review", arguments.model, "-o", page, *listed, words="\n".join(known))
        questions = json.loads(page.read_text().split('id="data">')[1].split("</script>")[0])["questions"]
        questions = [question for question in questions if question["word"].lower() in known]
        before = accuracy(arguments.model)
        print(f"before\t0\t{before:.1f}", flush=True)
        for seed in range(1 + arguments.shuffles):
            chance = random.Random(seed)
            asked = (chance.sample(questions, len(questions)) if seed else questions)[: arguments.answers]
            decisions = [row for question in asked for row in answer(question, known, chance)]
            file.write_text("".join(f"{word}\t{other}\t{mark}\n" for word, other, mark in decisions))
            run("revise", arguments.model, file, "-o", revised)
            if not seed:
                check(revised, decisions)
            after = accuracy(revised)
            order = "random" if seed else "page"
            print(f"{order}\t{len(decisions)}\t{after:.1f}\t{after - before:+.1f}", flush=True)


if __name__ == "__main__":
    main()
