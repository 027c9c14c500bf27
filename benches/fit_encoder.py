"""Fit what an encoder adds to a ranker's score and confidence, on development words.

    cargo build --release --workspace --bin palama --example features --example encode
    python benches/fit_encoder.py DATA PAIRS OUT [--write] [--leave-out]

PAIRS comes from pairs.py. Models, vectors and features are kept under OUT/encoder: delete its *.dev files after
any change to the evidence. No test word is read, and Finnish and Italian are left for testing.
"""

import argparse
import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import perceptron
from conditions import Dump, read_dump
from encoded import LABSE, MINI, Encodings
from fit_ranker import CEILING, RANKING, ROOT, sigmoid, softmax, weights, write
from pairs import first, read_dictionary, write_dictionary
from perceptron import Array, Perceptron
from runs import Run

from learn import SETS, texts

WIDTH = 56
# Each pair with its encoders, and its models: with no dictionary, with all of it, or a rotation from so many words.
# Those make first opinions of every quality, down to failed ones.
RUNS = [
    ("news-ft-en-si", [LABSE, MINI], ["whole"]),
    ("news-ft-en-si", [LABSE], ["whole dictionary"]),
    ("wiki50-es-en", [LABSE, MINI], ["whole", "10", "100"]),
    ("wiki50-zh-en", [LABSE, MINI], ["whole", "10", "250"]),
    ("web-en-fr", [LABSE], ["whole"]),
]
# The evidence that it may see: what any model has, and means the same in all.
GENERAL = (
    *("encoder.", "frequency.", "stems.", "endings.", "families.", "affixes.", "returns."),
    *("spelling.letters", "spelling.length", "spelling.case", "spelling.resemblance", "spelling.consonants"),
    *("transliteration.odds", "geometry.gap"),
)


def dumps(pairs: Path, folder: Path, tools: Path) -> Iterator[Dump]:
    listed = {pair["name"]: pair for pair in json.loads((pairs / "pairs.json").read_text())}
    folder.mkdir(parents=True, exist_ok=True)
    for name, encoders, labels in RUNS:
        source, target, dev, train = (
            pairs / listed[name][part] for part in ("source", "target", "dev", "train")
        )
        for label in labels:
            options: list[str | Path] = ["--dictionary", train] if "dictionary" in label else []
            if label.isdigit():
                write_dictionary(seeds := folder / "seeds.tsv", first(read_dictionary(train), int(label)))
                options = ["--dictionary", seeds, "--method", "procrustes", "--keep-failed"]
            if not (model := folder / f"{name} {label}.plm").exists():
                command = [tools / "palama", "-q", "align", source, target, *options, "-o", model]
                subprocess.run(command, check=False, capture_output=True)
            for encoder in encoders:
                run = Run(
                    f"{name} {label} {encoder[:5]}", name, listed[name]["language"], source, target, dev, dev
                )
                if not (path := folder / f"{run.name}.dev").exists():
                    vectors = Encodings(tools, folder, encoder).store(name, source, target)
                    path.write_bytes(
                        subprocess.check_output([tools / "examples/features", model, dev, vectors])
                    )
                if "encoder.trust" in (dump := read_dump(run, path, WIDTH)).names:
                    yield dump


def learned_dumps(data: Path, pairs: Path, folder: Path, tools: Path) -> Iterator[Dump]:
    """A model from text knows more forms of each word than any list of vectors, and has a surer first opinion."""
    lists = [("news", pairs, "dev"), ("news", pairs, "train"), ("halves", data, "dev")]
    for text, place, part in lists:
        name, (source, target) = SETS[text], texts(text, data, folder)
        if not (path := folder / f"{name} learned {part}.dev").exists():
            if not (model := folder / f"{name} learned.plm").exists():
                options = ("-q", "--encoder", LABSE)
                subprocess.run([tools / "palama", "learn", source, target, *options, "-o", model], check=True)
            words = place / f"dictionaries/{name}.{part}.tsv"
            path.write_bytes(subprocess.check_output([tools / "examples/features", model, words]))
        yield read_dump(Run(path.stem, name, name[-2:], source, target, path, path), path, WIDTH)


@dataclass
class Words:
    """The words of some dumps. As in the ranker, copies of a word are no part of the choice."""

    names: list[str]
    features: Array
    offered: Array
    right: Array
    weight: Array

    @staticmethod
    def of(dumps: list[Dump]) -> "Words":
        names = [name for name in dumps[0].names if name.startswith(GENERAL) and name != "encoder.copy"]
        offered = np.concatenate(
            [dump.offered & (dump.columns(["encoder.copy"])[..., 0] == 0) for dump in dumps]
        )
        features = np.concatenate([dump.columns(names) for dump in dumps])
        right = np.concatenate([dump.right for dump in dumps]) & offered
        return Words(
            names, features, offered, right, np.repeat(weights(dumps), [len(dump.right) for dump in dumps])
        )

    def column(self, name: str) -> Array:
        return self.features[..., self.names.index(name)]

    def ranked(self, score: Perceptron) -> tuple[Array, Array]:
        """What confidence sees of each word, and whether its best candidate is right."""
        scores = self.column("encoder.first_log_share") + self.column("encoder.trust") * score.apply(
            self.features
        )
        scores = np.where(self.offered, scores, -1e9)
        best = np.arange(len(scores)), scores.argmax(axis=1)
        gaps = np.sort(scores[best][:, None] - scores, axis=1)
        ranking = [-np.log(np.exp(-gaps).sum(axis=1)), gaps[:, 9], gaps[:, 1]]
        return np.column_stack([self.features[best], *ranking]).astype(np.float32), self.right[best]

    def chances(self, added: Array, chosen: Array | slice = slice(None)) -> Array:
        return sigmoid(
            self.column("encoder.first_confidence")[chosen, 0]
            + self.column("encoder.trust")[chosen, 0] * added
        )


def fit(words: Words, units: int = 32, epochs: int = 8, decay: float = 0.6) -> tuple[Perceptron, Perceptron]:
    trust, before = words.column("encoder.trust"), words.column("encoder.first_log_share")

    def by_score(added: Array, chosen: Array) -> Array:
        scores, right = before[chosen] + trust[chosen] * added, words.right[chosen]
        shares = softmax(scores, words.offered[chosen])
        # As in fit_ranker.py, a word that is hopeless anyway counts for less.
        hope = (shares * right).sum(axis=1) ** 0.5
        return (words.weight[chosen] * hope)[:, None] * trust[chosen] * (shares - softmax(scores, right))

    score = perceptron.fit(words.names, words.features, by_score, units, epochs, decay, rate=0.02)
    inputs, right = words.ranked(score)

    def by_confidence(added: Array, chosen: Array) -> Array:
        return words.weight[chosen] * trust[chosen, 0] * (words.chances(added, chosen) - right[chosen])

    return score, perceptron.fit([*words.names, *RANKING], inputs, by_confidence, 16, 8, decay, rate=0.02)


def judge(dump: Dump, score: Perceptron, confidence: Perceptron) -> list[float]:
    """P@1, the mean confidence, and the mean gap between the two over tenths of the words, in %."""
    words = Words.of([dump])
    inputs, right = words.ranked(score)
    chances = words.chances(confidence.apply(inputs))
    gaps = [
        abs(chances[tenth].mean() - right[tenth].mean()) for tenth in np.array_split(np.argsort(chances), 10)
    ]
    return [100 * right.mean(), 100 * chances.mean(), 100 * float(np.mean(gaps))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for folder in ("data", "pairs", "out"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("--tools", type=Path, default=ROOT / "target/release", help="where cargo builds")
    parser.add_argument("--write", action="store_true", help="replace src/rank/parameters/encoder.json")
    parser.add_argument("--leave-out", action="store_true", help="also fit without each language in turn")
    arguments = parser.parse_args()
    places = arguments.pairs, arguments.out / "encoder", arguments.tools
    found = [*dumps(*places), *learned_dumps(arguments.data, *places)]
    score, confidence = fit(Words.of(found))
    if arguments.write:
        stored: dict[str, Any] = {
            "score": score.stored(),
            "confidence": confidence.stored(),
            "ceiling": CEILING,
        }
        write("encoder", stored)
    print(
        "| Run | P@1 | Confidence | Gap |"
        + " P@1, language left out | Confidence | Gap |" * arguments.leave_out
    )
    for language in dict.fromkeys(dump.language for dump in found):
        fits = [(score, confidence)]
        if arguments.leave_out:
            fits.append(fit(Words.of([dump for dump in found if dump.language != language])))
        for dump in (dump for dump in found if dump.language == language):
            figures = " | ".join(f"{figure:.1f}" for one in fits for figure in judge(dump, *one))
            print(f"| {dump.name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
