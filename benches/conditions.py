"""The models on which the ranker is fitted, and what it sees of their development words."""

import json
import random
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pairs import Stores, covered, draw, read_dictionary, read_pairs, without, write_dictionary
from perceptron import Array
from runs import Inputs, Run, sound_inputs

# The most candidates of a word.
WIDTH = 48
# These pairs' scripts differ, so a word is never its own translation.
OTHER_SCRIPTS = {"si", "zh", "el", "ja"}


@dataclass
class Dump:
    """The output of `benches/ranker/features.rs` for one model, padded to words x WIDTH."""

    name: str
    pair: str
    language: str
    names: list[str]
    features: Array
    offered: Array
    right: Array
    measurements: dict[str, float]
    # Whether these are the words that translate as themselves, which the usual dictionaries leave out.
    is_alike: bool = False

    def every(self, step: int) -> "Dump":
        return replace(
            self, features=self.features[::step], offered=self.offered[::step], right=self.right[::step]
        )

    def columns(self, names: list[str]) -> Array:
        """The features in this order, with zeros for evidence that the model lacks."""
        padded = np.pad(self.features, ((0, 0), (0, 0), (0, 1)))
        return padded[..., [self.names.index(name) if name in self.names else -1 for name in names]]


def read_dump(run: Run, path: Path, width: int = WIDTH) -> Dump:
    head, _, body = path.read_bytes().partition(b"\n")
    header = json.loads(head)
    offered = np.arange(width) < np.array([len(word) for word in header["right"]])[:, None]
    features = np.zeros((*offered.shape, len(header["names"])), np.float32)
    features[offered] = np.frombuffer(body, np.float32).reshape(-1, features.shape[2])
    right = np.zeros_like(offered)
    right[offered] = np.concatenate(header["right"])
    measurements = dict(header["measurements"])
    return Dump(run.name, run.pair, run.language, header["names"], features, offered, right, measurements)


def whole_pairs(inputs: Inputs) -> Iterator[Run]:
    """Every pair at its full size, with and without a dictionary, and some under each option."""
    listed = json.loads((inputs.pairs / "pairs.json").read_text())
    for place, pair in enumerate(listed):
        source, target, dev, test, train = (
            inputs.pairs / pair[part] for part in ("source", "target", "dev", "test", "train")
        )
        run = Run(f"{pair['name']} whole", pair["name"], pair["language"], source, target, dev, test, train)
        seeded = run.using("dictionary", "--dictionary", train)
        yield run
        if "full_train" in pair:
            yield seeded
        yield [
            seeded.using("fixed", "--fix-target", "--no-self-learning"),
            seeded.using("vecmap", "--method", "vecmap", "--no-self-learning"),
            seeded.using("no-self-learning", "--no-self-learning"),
        ][place % 3]


def large_pair(inputs: Inputs) -> Iterator[Run]:
    """The only pair with words beyond those that learning looks at. Its development words include rare ones."""
    source, target = (inputs.pairs / f"vectors/large.{language}.plm" for language in ("en", "de"))
    if not source.exists() or not target.exists():
        return
    usual = inputs.pair("web-en-de")
    assert usual.train
    if not (dev := inputs.out / "large-en-de.dev.tsv").exists():
        full = read_pairs(inputs.data / "dictionaries/full/en-de.tsv.gz")
        pool = covered(full, inputs.stores.read(source)[0], inputs.stores.read(target)[0])
        taken = [*read_dictionary(usual.test), *read_dictionary(usual.train)]
        write_dictionary(dev, draw(without(pool, taken), 6_000, 1.0, "large"))
    yield Run("large-en-de", "large-en-de", "de", source, target, dev, usual.test)


def alike_words(inputs: Inputs, run: Run) -> Path | None:
    """Words whose only listed translation is the word itself, if the benchmark data has such a list."""
    full = inputs.data / f"dictionaries/full/en-{run.language}.tsv.gz"
    if run.language in OTHER_SCRIPTS or not full.exists() or not run.pair.startswith("web"):
        return None
    if not (path := inputs.out / f"{run.pair}.alike.tsv").exists():
        known = [set(inputs.stores.read(side)[0]) for side in (run.source, run.target)]
        alike = [word for word, listed in read_dictionary(full).items() if listed == [word]]
        covered = [word for word in alike if word in known[0] and word in known[1]]
        write_dictionary(
            path, {word: [word] for word in random.Random(0).sample(covered, min(500, len(covered)))}
        )
    return path


def dump(
    run: Run, command: list[str], dictionary: Path, path: Path, tools: Path, *choice: str
) -> Dump | None:
    """Makes the model and its dump, unless they are there. `None` if the model's verdict is `failed`.
    `choice` is a direction and the most words, as `features` takes them."""
    model = path.with_name(f"{run.name}.plm")
    if not path.exists():
        if not model.exists():
            made = subprocess.run(
                [tools / "palama", "-q", *command, "-o", model], check=False, capture_output=True
            )
            if made.returncode not in (0, 3):
                raise RuntimeError(made.stderr.decode())
        features: list[Path | str] = [tools / "examples/features", model, dictionary, *choice]
        path.write_bytes(subprocess.check_output(features) if model.exists() else b"")
    return read_dump(run, path) if path.stat().st_size else None


def vector_dumps(data: Path, pairs: Path, out: Path, tools: Path) -> Iterator[Dump]:
    (folder := out / "ranker").mkdir(parents=True, exist_ok=True)
    inputs = Inputs(data, pairs, out, Stores(tools / "palama"))
    for run in (*whole_pairs(inputs), *large_pair(inputs), *sound_inputs(inputs)):
        command = ["align", *run.arguments]
        if run.dev and (found := dump(run, command, run.dev, folder / f"{run.name}.dev", tools)):
            yield found
            if alike := alike_words(inputs, run):
                found = dump(run, command, alike, folder / f"{run.name}.alike", tools)
                yield from [replace(found, is_alike=True)] if found else []
