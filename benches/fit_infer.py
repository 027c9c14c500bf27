"""Fit what an encoder adds to the confidences of `infer`, on FreeDict's dictionaries of Italian.

    apt-get install dict-freedict-{eng-ita,ita-eng,fra-ita,ita-por}
    cargo build --release --workspace --bin palama --example encode
    python benches/fit_infer.py DATA OUT [--write]

The features are those of src/infer/auto/encoder.rs. No language pair that scores `infer` is read.
"""

import argparse
import json
import subprocess
from collections import defaultdict
from pathlib import Path

import numpy as np
import perceptron
from encoded import LABSE, Encodings, graph_words
from fit_ranker import ROOT, sigmoid
from pairs import read_freedict
from perceptron import Array

# Each pair's dictionary, and any in the other direction. Each pair gives as many examples.
GOLD = {("en", "it"): ("eng-ita", "ita-eng"), ("fr", "it"): ("fra-ita",), ("it", "pt"): ("ita-por",)}
EXAMPLES = 60_000
# Where the graph is surer than this, the gold is as likely to be incomplete.
DOUBTED = 0.3
LISTED, PROPOSED, BEYOND, LEAST = 31, 6, 0.2, 0.001
SIDE_NAMES = ("gap", "log_place", "height", "certainty")
NAMES = ["graph", "unjoined", *(f"{name}_{end}" for name in SIDE_NAMES for end in ("least", "most"))]

Nearest = dict[str, dict[str, float]]


def nearest(encodings: Encodings, words: list[list[str]]) -> list[Nearest]:
    vectors = [encodings.vectors(listed) for listed in words]
    vectors = [side - side.mean(axis=0) for side in vectors]
    vectors = [side / np.linalg.norm(side, axis=1, keepdims=True) for side in vectors]
    found: list[Nearest] = [{}, {}]
    for side in (0, 1):
        others, blocks = words[1 - side], np.array_split(vectors[side], len(words[side]) // 1000 + 1)
        for word, cosines in zip(
            words[side], (row for block in blocks for row in block @ vectors[1 - side].T)
        ):
            near = np.argpartition(-cosines, LISTED + 2)[: LISTED + 2]
            kept = [at for at in near[np.argsort(-cosines[near])] if others[at].lower() != word.lower()]
            found[side][word] = {others[at]: float(cosines[at]) for at in kept[:LISTED]}
    return found


def examples(
    languages: tuple[str, str], graph: Path, freedict: Path, out: Path, tools: Path
) -> tuple[Array, Array, int]:
    """The features and labels of the pairs that the gold can judge, and its size."""
    source, target = languages
    classes = [graph_words(graph, language) for language in languages]
    listed = {
        (pair[side], pair[1 - side])
        for side, name in enumerate(GOLD[languages])
        for pair in read_freedict(freedict / f"freedict-{name}.index")
    }
    gold = {(a, b) for a, b in listed if a in classes[0] and b in classes[1] and a.lower() != b.lower()}
    asked = [{pair[side] for pair in gold} for side in (0, 1)]
    # TIAD's protocol passes over a word whose translations the graph lacks. Without these, a word that merely
    # looks like it would be taken for its translation.
    stranded = [
        {pair[side] for pair in listed}
        - {pair[side] for pair in listed if pair[1 - side] in classes[1 - side]}
        for side in (0, 1)
    ]
    if not (inferred := out / f"{source}-{target}.tsv").exists():
        options = ["--from", source, "--to", target, "--threshold", "0"]
        subprocess.run([tools / "palama", "-q", "infer", graph, *options, "-o", inferred], check=True)
    confidences: dict[tuple[str, str], float] = defaultdict(float)
    certainties: list[dict[str, float]] = [defaultdict(float), defaultdict(float)]
    for a, b, _, confidence in (line.split("\t") for line in inferred.read_text().splitlines()):
        confidences[a, b] = max(confidences[a, b], float(confidence))
        for known, word in zip(certainties, (a, b)):
            known[word] = max(known[word], float(confidence))
    lists = nearest(Encodings(tools, out, LABSE), [sorted(side) for side in classes])
    scale = np.mean([max(near.values()) - min(near.values()) for side in lists for near in side.values()])
    near = {(a, b) for a in lists[0] for b in list(lists[0][a])[:PROPOSED]}
    near |= {(a, b) for b in lists[1] for a in list(lists[1][b])[:PROPOSED]}
    candidates = {(a, b) for a, b in near if classes[0][a] & classes[1][b]} | set(confidences)
    judged = sorted(
        (a, b)
        for a, b in candidates
        if a in asked[0]
        and b in asked[1]
        or (a in stranded[0] or b in stranded[1])
        and confidences[a, b] < DOUBTED
        if a in classes[0] and b in classes[1] and a.lower() != b.lower()
    )

    def describe(pair: tuple[str, str]) -> list[float]:
        own, confidence = [lists[side][pair[side]] for side in (0, 1)], confidences.get(pair, 0.0)
        lasts, sides = [min(near.values()) for near in own], []
        cosine = own[0].get(pair[1], own[1].get(pair[0], min(lasts) - BEYOND * scale))
        for side, near in enumerate(own):
            place = list(near).index(pair[1 - side]) if pair[1 - side] in near else LISTED
            ends = [(max(near.values()) - cosine) / scale, np.log1p(place), (cosine - lasts[side]) / scale]
            sides.append([*ends, certainties[side][pair[side]]])
        chance = min(max(confidence, LEAST), 1 - LEAST)
        return [np.log(chance / (1 - chance)), confidence < LEAST, *np.sort(sides, axis=0).T.ravel()]

    return (
        np.array([describe(pair) for pair in judged], np.float32),
        np.array([pair in gold for pair in judged]),
        len(gold),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for folder in ("data", "out"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("--tools", type=Path, default=ROOT / "target/release", help="where cargo builds")
    parser.add_argument("--freedict", type=Path, default=Path("/usr/share/dictd"))
    parser.add_argument("--write", action="store_true", help="replace src/infer/auto/encoder.json")
    arguments = parser.parse_args()
    (out := arguments.out / "encoder").mkdir(parents=True, exist_ok=True)
    graph, random = arguments.data / "tiad/graph", np.random.default_rng(0)
    sets = {pair: examples(pair, graph, arguments.freedict, out, arguments.tools) for pair in GOLD}
    drawn = [(own, right, random.choice(len(right), EXAMPLES)) for own, right, _ in sets.values()]
    features = np.concatenate([own[rows] for own, _, rows in drawn])
    labels = np.concatenate([right[rows] for _, right, rows in drawn])

    def gradient(added: Array, chosen: Array) -> Array:
        return sigmoid(features[chosen, 0] + added) - labels[chosen]

    model = perceptron.fit(NAMES, features, gradient, 8, 10, 0.3, rate=0.03)
    for pair, (own, right, size) in sets.items():
        kept = (own[:, 0] > 0, own[:, 0] + model.apply(own) > 0)
        alone, both = (2 * right[rows].sum() / (rows.sum() + size) for rows in kept)
        print(f"{'-'.join(pair)}: F1 {alone:.3f} from the graph alone, {both:.3f} with the encoder")
    if arguments.write:
        (ROOT / "src/infer/auto/encoder.json").write_text(
            json.dumps(model.stored(), separators=(",", ":")) + "\n"
        )


if __name__ == "__main__":
    main()
