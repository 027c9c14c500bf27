"""Measures a model's terms and glossary, and fits the weights that choose a term's translation.

score MODEL DICTIONARY              P@1 on terms, and how often each band of confidence is right
draw MODEL SEED                     200 random entries of a default glossary of 5,000, to be labelled
fit CANDIDATES... [--write]         fits src/entries/weights.json to benches/entries/terms.tsv

CANDIDATES are what `cargo run --release --example entries MODEL SRC TRG PAIRS benches/entries/terms.tsv` prints
for the news: once with its mined pairs, and once with an empty file of pairs.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).parent.parent
Array = NDArray[np.float64]
DECAY = 0.3
FOLDS = 5


@dataclass(frozen=True)
class Choice:
    """The candidates of one term."""

    # The English term, so that its two directions fall into one fold.
    group: str
    side: int
    features: Array
    right: Array


def read_pairs(path: Path, side: int = 0) -> dict[str, set[str]]:
    gold = defaultdict(set)
    for line in path.read_text().splitlines():
        if not line.startswith("#"):
            cells = line.split("\t")
            gold[cells[side]].add(cells[1 - side])
    return gold


def run(palama: Path, *arguments: str | Path, given: str = "") -> str:
    command = [str(palama.absolute()), "-q", *map(str, arguments)]
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout


def score(palama: Path, model: Path, dictionary: Path) -> None:
    print(run(palama, "evaluate", model, dictionary))
    gold = read_pairs(dictionary)
    rows = [line.split("\t") for line in run(palama, "translate", model, given="\n".join(gold)).splitlines()]
    print("confidence  terms  right")
    for low, high in [(0, 0.25), (0.25, 0.5), (0.5, 0.75), (0.75, 1)]:
        right = [target in gold[source] for source, target, sure in rows if low < float(sure) <= high]
        print(f"to {high:.2f}     {len(right):5}  {sum(right) / max(len(right), 1):5.0%}")


def draw(palama: Path, model: Path, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "glossary.tsv"
        kinds = ["--headwords", "--no-names", "--no-function-words"]
        run(palama, "export", model, "--best", "5000", "--sort", "confidence", *kinds, "-o", path)
        print("\n".join(random.Random(seed).sample(path.read_text().splitlines(), 200)))


def read_choices(paths: list[Path]) -> list[Choice]:
    golds = [read_pairs(ROOT / "benches/entries/terms.tsv", side) for side in (0, 1)]
    choices = []
    for path in paths:
        for side, wordings, candidates in json.loads(path.read_text()):
            asked = [wording for wording in wordings if wording in golds[side]]
            if asked and candidates:
                gold = set().union(*(golds[side][wording] for wording in asked))
                right = np.array([not gold.isdisjoint(forms) for forms, _ in candidates], float)
                features = np.array([features for _, features in candidates])
                choices.append(Choice(min(gold) if side else asked[0], side, features, right))
    return choices


def shares(scores: Array) -> Array:
    weights = np.exp(scores - scores.max())
    return np.asarray(weights / weights.sum())


def fit_choice(choices: list[Choice]) -> Array:
    """A conditional logit in which any right candidate counts, by Newton's method."""
    choices = [choice for choice in choices if choice.right.any()]
    weights = np.zeros(choices[0].features.shape[1])
    for _ in range(30):
        slope, curvature = -DECAY * weights, DECAY * np.eye(len(weights))
        for choice in choices:
            chances = shares(choice.features @ weights)
            centred = choice.features - chances @ choice.features
            slope += (chances * choice.right) @ centred / (chances @ choice.right)
            curvature += centred.T @ (centred * chances[:, None])
        weights += 0.7 * np.linalg.solve(curvature, slope)
    return weights


def outcomes(choices: list[Choice], weights: Array) -> Array:
    """For each choice: the inputs of its confidence, and whether it is right."""
    rows = []
    for choice in choices:
        chances = shares(choice.features @ weights)
        best = chances.argmax()
        rows.append([*choice.features[best], 1, np.log(chances[best]), choice.right[best]])
    return np.array(rows)


def fit_confidence(rows: Array) -> Array:
    """A logistic regression."""
    inputs, weights = rows[:, :-1], np.zeros(rows.shape[1] - 1)
    for _ in range(20):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T @ (inputs * (chances * (1 - chances))[:, None]) + np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (rows[:, -1] - chances) - weights)
    return weights


def fit(paths: list[Path], write: bool) -> None:
    choices = read_choices(paths)
    folds = {group: place % FOLDS for place, group in enumerate(sorted({choice.group for choice in choices}))}
    fitted = [
        fit_choice([choice for choice in choices if folds[choice.group] != fold]) for fold in range(FOLDS)
    ]
    for path in paths:
        for side in (0, 1):
            own = [choice for choice in read_choices([path]) if choice.side == side]
            right = np.mean([outcomes([choice], fitted[folds[choice.group]])[0, -1] for choice in own])
            offered = np.mean([choice.right.any() for choice in own])
            print(
                f"{path.name}, side {side}: {len(own)} terms, {offered:.1%} with a right candidate, {right:.1%} held out"
            )
    weights = fit_choice(choices)
    *choice, rivalry = weights.round(3).tolist()
    confidence = fit_confidence(outcomes(choices, weights)).round(3).tolist()
    text = (
        json.dumps(
            {"choice": choice, "rivalry": rivalry, "trust": confidence[:-3], "confidence": confidence[-3:]}
        )
        + "\n"
    )
    if write:
        (ROOT / "src/entries/weights.json").write_text(text)
    else:
        print(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=["score", "draw", "fit"])
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--palama", type=Path, default=ROOT / "target/release/palama")
    given = parser.parse_args()
    if given.command == "score":
        score(given.palama, *given.inputs)
    elif given.command == "draw":
        draw(given.palama, given.inputs[0], int(given.inputs[1].name))
    else:
        fit(given.inputs, given.write)


if __name__ == "__main__":
    main()
