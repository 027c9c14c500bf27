"""Fit the ranker's default parameters on development words, and report each pair with its language left out.

    cargo build --release --bin palama --example features
    python benches/fit_ranker.py DATA PAIRS OUT [--write] [--leave-out]

PAIRS comes from pairs.py. Models and their features are kept under OUT/ranker: delete that folder after any
change to the evidence or to `learning.json`. No test word is read.
"""

import argparse
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import perceptron
from conditions import OTHER_SCRIPTS, Dump, vector_dumps
from perceptron import Array, Perceptron

ROOT = Path(__file__).resolve().parent.parent
PARAMETERS = ROOT / "src/rank/parameters"
# These depend on the scale of the cosines, which `geometry` takes out.
UNSCALED = {"similarity.score"}
# These describe the model, not the candidate. A score that saw them would learn each language by heart.
OF_THE_MODEL = {
    "geometry.background",
    "geometry.spread",
    "geometry.mutual",
    "transliteration.usual",
    "dictionary.size",
}
# What is missing for a word outside the vocabulary, and further for a bare vector.
NEEDS_ROW = ("returns.share", "returns.log_share", "families.own", "families.same", "families.related")
NEEDS_WORD = (
    "spelling",
    "endings",
    "affixes",
    "transliteration",
    "dictionary.endings",
    "frequency.rarer",
    "frequency.commoner",
)
CHEAP = [
    *("similarity.score", "similarity.rivalry", "frequency.rank", "dictionary.listed", "endings.odds"),
    *("spelling.frequency", "spelling.resemblance", "spelling.copy", "spelling.rare_copy"),
    *("stems.support", "stems.extensions"),
]
RANKING = ["ranking.log_share", "ranking.lead", "ranking.margin"]
MEASUREMENTS = ["structure", "lookalikes"]
# FreeDict lists few of a word's translations, so its pairs would make every confidence too low.
SPARSE_GOLD = {"el", "ja", "pl", "lt", "nl"}
CEILING = 0.999
# Self-learning weighs its pairs by these log-odds per unit of CSLS, which are flatter than the fitted ones.
LEARNING_SHARPNESS = 28


def softmax(scores: Array, among: Array) -> Array:
    scores = np.where(among, scores, -1e9)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def sigmoid(logits: Array) -> Array:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def weights(dumps: list[Dump]) -> list[float]:
    """What each word of each dump weighs. A language's total grows with the root of its number of words."""
    totals: Counter[str] = Counter()
    for dump in dumps:
        totals[dump.language] += len(dump.right)
    return [(max(totals.values()) / totals[dump.language]) ** 0.5 for dump in dumps]


def thinned(dump: Dump, names: list[str]) -> Array:
    """The features, with some words standing in for queries that have no row, or no spelling either."""
    features = dump.columns(names)
    for step, missing in ((25, NEEDS_ROW), (50, NEEDS_WORD)):
        features[::step, :, [name.startswith(missing) for name in names]] = 0
    features[::25, :, [name == "returns.own_unlisted" for name in names]] = 1
    return features


def labelled(dump: Dump, dumps: list[Dump]) -> Array:
    """The candidates that are known to be right or wrong. Without a list of the words that translate as
    themselves, a copy of the word may be either."""
    knows_copies = dump.language[:2] in OTHER_SCRIPTS or any(
        other.is_alike and other.name == dump.name for other in dumps
    )
    return dump.offered & (knows_copies | (dump.columns(["spelling.copy"])[..., 0] == 0))


def fit_score(
    dumps: list[Dump], names: list[str], units: int, epochs: int = 4, decay: float = 0.6
) -> Perceptron:
    """Maximises the chance of picking any right candidate."""
    kept = [(dump.right & labelled(dump, dumps)).any(axis=1) for dump in dumps]
    features = np.concatenate([thinned(dump, names)[words] for dump, words in zip(dumps, kept)])
    offered = np.concatenate([labelled(dump, dumps)[words] for dump, words in zip(dumps, kept)])
    right = np.concatenate([dump.right[words] for dump, words in zip(dumps, kept)]) & offered
    weight = np.repeat(weights(dumps), [words.sum() for words in kept])

    def gradient(scores: Array, words: Array) -> Array:
        shares = softmax(scores, offered[words])
        # Dictionaries have gaps and errors, so a word that is hopeless anyway counts for less.
        hope = (shares * right[words]).sum(axis=1) ** 0.5
        return (weight[words] * hope)[:, None] * (shares - softmax(scores, right[words]))

    return perceptron.fit(names, features, gradient, units, epochs, decay)


@dataclass
class Ranked:
    """A dump under a score: what confidence sees of each word, and its candidates in order."""

    inputs: Array
    gaps: Array
    right: Array

    @staticmethod
    def of(dump: Dump, score: Perceptron, features: Array) -> "Ranked":
        """`features` are those of the score, and then any others."""
        scores = np.where(dump.offered, score.apply(features[..., : len(score.names)]), -1e9)
        order = np.argsort(-scores, axis=1, kind="stable")
        gaps = np.take_along_axis(scores, order, axis=1)
        gaps = gaps[:, :1] - gaps
        ranking = [-np.log(np.exp(-gaps).sum(axis=1)), gaps[:, 9], gaps[:, 1]]
        measured = [np.full(len(gaps), dump.measurements.get(name, 0.0)) for name in MEASUREMENTS]
        inputs = np.column_stack([features[np.arange(len(gaps)), order[:, 0]], *ranking, *measured])
        return Ranked(inputs.astype(np.float32), gaps, np.take_along_axis(dump.right, order, axis=1))


@dataclass
class Ranker:
    score: Perceptron
    confidence: Perceptron
    flattening: float

    def stored(self) -> dict[str, Any]:
        parts = {"score": self.score.stored(), "confidence": self.confidence.stored()}
        return {**parts, "flattening": self.flattening, "ceiling": CEILING}

    def judge(self, dump: Dump) -> tuple[float, float, float]:
        """P@1, the mean confidence, and the mean gap between the two over tenths of the words, in %."""
        ranked = Ranked.of(
            dump, self.score, dump.columns(self.confidence.names[: -len(RANKING + MEASUREMENTS)])
        )
        confidence, right = sigmoid(self.confidence.apply(ranked.inputs)), ranked.right[:, 0]
        tenths = np.array_split(np.argsort(confidence), 10)
        gap = np.mean([abs(confidence[tenth].mean() - right[tenth].mean()) for tenth in tenths])
        return 100 * right.mean(), 100 * confidence.mean(), 100 * float(gap)


def fit_confidence(
    dumps: list[Dump], score: Perceptron, names: list[str], units: int = 16, decay: float = 0.3
) -> Ranker:
    dumps = [dump for dump in dumps if dump.language not in SPARSE_GOLD]
    ranked = [Ranked.of(dump, score, thinned(dump, names)) for dump in dumps]
    inputs, gaps, right = (
        np.concatenate([getattr(one, part) for one in ranked]) for part in ("inputs", "gaps", "right")
    )
    weight = np.repeat(weights(dumps), [len(dump.right) for dump in dumps])

    def gradient(logits: Array, words: Array) -> Array:
        return weight[words] * (sigmoid(logits) - right[words, 0])

    confidence = perceptron.fit([*names, *RANKING, *MEASUREMENTS], inputs, gradient, units, 6, decay)
    first = CEILING * sigmoid(confidence.apply(inputs))[:, None]

    def likelihood(flattening: float) -> float:
        chance = first * np.exp(-flattening * gaps[:, 1:10]) + 1e-6
        return float(np.log(np.where(right[:, 1:10], chance, 1 - chance)).sum())

    return Ranker(score, confidence, max((step / 20 for step in range(2, 25)), key=likelihood))


def fit(dumps: list[Dump], units: int = 32) -> Ranker:
    names = sorted({name for dump in dumps for name in dump.names} - UNSCALED - OF_THE_MODEL)
    return fit_confidence(dumps, fit_score(dumps, names, units), names + sorted(OF_THE_MODEL))


def fit_learning(dumps: list[Dump]) -> dict[str, Any]:
    """The weighted sum that self-learning ranks by. It gives no confidence."""
    usual = [
        dump
        for dump in dumps
        if dump.name.endswith(("whole", "dictionary")) and dump.language not in SPARSE_GOLD
    ]
    # Corpora quote each other's words, and such copies mislead a mapping, so few true ones are shown.
    usual = [dump.every(5) if dump.is_alike else dump for dump in usual]
    score = fit_score(usual, CHEAP, units=0, epochs=20)
    score.inputs *= LEARNING_SHARPNESS / score.inputs[0]
    return {
        "score": score.stored(),
        "confidence": {"bias": 0, "features": {}},
        "flattening": 1,
        "ceiling": CEILING,
    }


def fit_expectation(dumps: list[Dump], ranker: Ranker) -> list[float]:
    """The slope and the shift, in log-odds, from a model's mean confidence in its own words to its P@1 on a
    dictionary's. Dictionaries differ in the words that they list, so a far miss costs little more than a near one."""
    usual = [dump for dump in dumps if not dump.is_alike and dump.language not in SPARSE_GOLD]
    usual = [dump for dump in usual if "mean_confidence" in dump.measurements]
    stated = np.array([dump.measurements["mean_confidence"] for dump in usual])
    accuracy = np.array([ranker.judge(dump)[0] / 100 for dump in usual])

    def loss(line: list[float]) -> float:
        errors = sigmoid(line[0] * np.log(stated / (1 - stated)) + line[1]) - accuracy
        return float((5 * errors**2 - np.exp(-((errors / 0.09) ** 4))).sum())

    return min(([slope / 20, shift / 50] for slope in range(16, 37) for shift in range(-25, 36)), key=loss)


def write(name: str, parameters: dict[str, Any]) -> None:
    """One line for each feature, so that a change can be read."""
    text = json.dumps(parameters, separators=(",", ":")).replace('],"', '],\n"').replace('":{"', '":{\n"')
    (PARAMETERS / f"{name}.json").write_text(text + "\n")


def report(dumps: list[Dump], ranker: Ranker, leave_out: bool) -> None:
    print("| Run | P@1 | Confidence | Gap |" + " P@1, language left out | Confidence | Gap |" * leave_out)
    for language in dict.fromkeys(dump.language for dump in dumps):
        rankers = [
            ranker,
            *([fit([dump for dump in dumps if dump.language != language])] if leave_out else []),
        ]
        for dump in (dump for dump in dumps if dump.language == language):
            figures = " | ".join(f"{figure:.1f}" for one in rankers for figure in one.judge(dump))
            print(f"| {dump.name}{', words spelt alike' * dump.is_alike} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for folder in ("data", "pairs", "out"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("--tools", type=Path, default=ROOT / "target/release", help="where cargo builds")
    parser.add_argument("--write", action="store_true", help="replace src/rank/parameters/vectors.json")
    parser.add_argument("--leave-out", action="store_true", help="also fit without each language in turn")
    parser.add_argument("--learning", action="store_true", help="replace learning.json, and stop")
    arguments = parser.parse_args()
    dumps = list(vector_dumps(arguments.data, arguments.pairs, arguments.out, arguments.tools))
    if arguments.learning:
        return write("learning", fit_learning(dumps))
    ranker = fit(dumps)
    if arguments.write:
        write("vectors", ranker.stored() | {"expectation": fit_expectation(dumps, ranker)})
    report(dumps, ranker, arguments.leave_out)


if __name__ == "__main__":
    main()
