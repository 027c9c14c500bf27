"""Runs of `align` of known quality, sound and broken, on which the verdict and confidence are fitted.

`runs(DATA, PAIRS, OUT, palama)` lists them, and makes under OUT whichever of their inputs are missing. DATA
is the benchmark data, and PAIRS is the folder that pairs.py makes.
"""

import gzip
import json
import random
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pairs import Matrix, Stores, first, read_dictionary, write_dictionary

# Longer vocabularies are cut to this, so that a run takes seconds.
WORDS = 6_000

Change = Callable[[list[str], Matrix], tuple[list[str], Matrix]]


@dataclass(frozen=True)
class Run:
    name: str
    pair: str
    language: str
    source: Path
    target: Path
    dev: Path
    test: Path
    train: Path | None = None
    options: tuple[str, ...] = ()
    # The measurement that should name what is wrong with the input, if anything is.
    fault: str | None = None

    @property
    def arguments(self) -> list[str]:
        """What follows `palama align`, but for the output."""
        return [str(self.source), str(self.target), *self.options]

    def using(self, label: str, *options: str | Path) -> "Run":
        return replace(self, name=f"{self.name} {label}", options=(*self.options, *map(str, options)))


def shifted(words: list[str], vectors: Matrix) -> tuple[list[str], Matrix]:
    return words, np.roll(vectors, 1, axis=0)


def scrambled(words: list[str], vectors: Matrix) -> tuple[list[str], Matrix]:
    return random.Random(0).sample(words, len(words)), vectors


def shuffled(words: list[str], vectors: Matrix) -> tuple[list[str], Matrix]:
    rows = np.random.default_rng(len(words[-1].encode())).permutation(len(words))
    return [words[row] for row in rows], vectors[rows]


def alphabetical(words: list[str], vectors: Matrix) -> tuple[list[str], Matrix]:
    rows = sorted(range(len(words)), key=words.__getitem__)
    return [words[row] for row in rows], vectors[rows]


def noised(strength: float) -> Change:
    def change(words: list[str], vectors: Matrix) -> tuple[list[str], Matrix]:
        spread = strength * (vectors - vectors.mean(axis=0)).std(axis=1, keepdims=True)
        return words, vectors + spread * np.random.default_rng(0).standard_normal(vectors.shape, np.float32)

    return change


@dataclass
class Inputs:
    """Makes each input once."""

    data: Path
    pairs: Path
    out: Path
    stores: Stores

    def changed(self, store: Path, label: str, change: Change) -> Path:
        if not (path := self.out / f"{store.stem}.{label}.plm").exists():
            self.stores.write(path, *change(*self.stores.read(store)))
        return path

    def pair(self, name: str, words: int = WORDS) -> Run:
        listed = json.loads((self.pairs / "pairs.json").read_text())
        pair = next(pair for pair in listed if pair["name"] == name)
        source, target = (
            self.changed(self.pairs / pair[side], str(words), lambda all, rows: (all[:words], rows[:words]))
            for side in ("source", "target")
        )
        dev, test, train = (self.pairs / pair[part] for part in ("dev", "test", "train"))
        return Run(name, name, pair["language"], source, target, dev, test, train)

    def altered(self, run: Run, label: str, change: Change, fault: str | None, *sides: str) -> Run:
        stores = {side: self.changed(getattr(run, side), label, change) for side in sides}
        source, target = stores.get("source", run.source), stores.get("target", run.target)
        return replace(run, name=f"{run.name} {label}", source=source, target=target, fault=fault)

    def seeded(self, run: Run, words: int, wrong: float = 0.0) -> Run:
        """With the most frequent training words as the dictionary, of which a share is mixed up."""
        assert run.train
        label = f"{words}-seeds" + (f"-{wrong:.0%}-wrong" if wrong else "")
        dictionary = first(read_dictionary(run.train), words)
        chosen = random.Random(0).sample(list(dictionary), int(wrong * len(dictionary)))
        dictionary |= {word: dictionary[other] for word, other in zip(chosen, chosen[1:] + chosen[:1])}
        write_dictionary(path := self.out / f"{run.pair}.{label}.tsv", dictionary)
        return run.using(label, "--dictionary", path)

    def trained(self, corpus: str, lines: range, shuffle: bool) -> Path:
        part = f"{lines.start}-{lines.stop}"
        path = self.out / f"{corpus}.{part}.{'shuffled' if shuffle else 'plain'}.fasttext.plm"
        if not path.exists():
            raw = gzip.decompress((self.data / f"corpora/{corpus}.txt.gz").read_bytes()).split(b"\n")
            text = b"\n".join(raw[lines.start : lines.stop])
            palama = [str(self.stores.palama), "--quiet", "--threads", "1"]
            text = subprocess.check_output([*palama, "clean", "-", "-o", "-"], input=text)
            if shuffle:
                words = random.Random(0).sample(text.split(), len(text.split()))
                text = b"\n".join(b" ".join(words[at : at + 25]) for at in range(0, len(words), 25))
            subprocess.run([*palama, "train", "-", "-o", path], input=text, check=True)
        return path

    def halves(self, lines: int, shuffle: bool = False) -> Run:
        """English from the start of Europarl and French from its end."""
        source = self.trained("europarl.en", range(lines), shuffle)
        target = self.trained("europarl.fr", range(50_000 - lines, 50_000), shuffle)
        dev, test = (self.data / f"dictionaries/halves-en-fr.{part}.tsv" for part in ("dev", "test"))
        name = f"halves-en-fr {lines}-lines fasttext" + (" shuffled-text" if shuffle else "")
        return Run(
            name, "halves-en-fr", "fr", source, target, dev, test, fault="spelling" if shuffle else None
        )


def sound_inputs(inputs: Inputs) -> Iterator[Run]:
    for pair in json.loads((inputs.pairs / "pairs.json").read_text()):
        yield inputs.pair(pair["name"], 10_000 if pair["language"] == "si" else WORDS)
    es, it, zh = (inputs.pair(f"wiki50-{language}-en") for language in ("es", "it", "zh"))
    fr, fi, ja = (inputs.pair(f"web-en-{language}") for language in ("fr", "fi", "ja"))
    si = inputs.pair("news-w2v-en-si")

    yield from (inputs.seeded(run, 1_000) for run in (es, zh, ja, si))
    yield from (inputs.seeded(es, 5), inputs.seeded(zh, 25), inputs.seeded(it, 500, wrong=0.5))
    yield from (run.using("fix-target", "--fix-target") for run in (it, es))
    yield from (run.using("structure-only", "--structure-only") for run in (zh, si))
    for run, sizes in ((es, (5, 25, 50, 100)), (zh, (50, 250)), (fi, (100, 300, 2_000)), (si, (300, 2_000))):
        for size in sizes:
            yield inputs.seeded(run, size).using("procrustes", "--method", "procrustes")
    for run, size, wrong in ((it, 40, 0), (it, 1_000, 0.6), (it, 1_000, 0.9), (ja, 300, 0), (fr, 150, 0)):
        yield inputs.seeded(run, size, wrong).using("no-self-learning", "--no-self-learning")
    for run in (es, zh, inputs.altered(es, "noise-1.0", noised(1.0), None, "target")):
        yield run.using("vecmap", "--method", "vecmap", "--effort", "quick")
    yield inputs.seeded(it, 200).using("classymap", "--method", "classymap")
    for run, seeds in ((es, [0]), (it, [1])):
        yield from (run.using(f"muse-{seed}", "-m", "muse", "--seed", str(seed)) for seed in seeds)

    for run, strengths in ((es, (1.0, 1.5, 2.0)), (zh, (0.7,))):
        for strength in strengths:
            yield inputs.altered(run, f"noise-{strength}", noised(strength), None, "target")
    news = inputs.pair("news-ft-en-si")
    yield replace(news, name="genres web-en news-si", source=fr.source)
    yield replace(fr, name="genres news-en web-fr", source=news.source)
    yield from (inputs.halves(lines) for lines in (25_000, 12_000, 6_000))


def broken_inputs(inputs: Inputs) -> Iterator[Run]:
    es, it, zh = (inputs.pair(f"wiki50-{language}-en") for language in ("es", "it", "zh"))
    si = inputs.pair("news-ft-en-si", 10_000)
    yield inputs.halves(25_000, shuffle=True)
    yield from (inputs.altered(run, "shifted", shifted, "labels", "source") for run in (es, zh))
    yield inputs.seeded(inputs.altered(es, "shifted", shifted, "labels", "source"), 1_000)
    yield inputs.altered(it, "scrambled", scrambled, "labels", "target")
    yield inputs.seeded(inputs.altered(zh, "scrambled", scrambled, "labels", "source"), 1_000)
    yield inputs.altered(si, "shuffled", shuffled, "order", "source", "target")
    yield inputs.altered(es, "shuffled", shuffled, "order", "target")
    yield inputs.altered(it, "alphabetical", alphabetical, "order", "source", "target")
    yield replace(es, name="wiki50-es-en twice", target=es.source, fault="languages")
    yield replace(inputs.seeded(es, 500, wrong=1.0), fault="agreement")


def runs(data: Path, pairs: Path, out: Path, palama: Path) -> list[Run]:
    out.mkdir(parents=True, exist_ok=True)
    inputs = Inputs(data, pairs, out, Stores(palama))
    return [*sound_inputs(inputs), *broken_inputs(inputs)]
