"""Train skip-gram on two corpora with palama, gensim and the original fastText, with the same settings.

Prints each trainer's times, and how well its two spaces align, for each seed. palama is timed as a whole process.
The peers are timed only while they train: not while they count words, set up or save.

With --rates, palama alone runs with each multiple of its learning rate. That checks the factors in
src/corpus/train/options.rs: on development words, a multiple of 1 should be the best for a corpus of any size.
"""

import argparse
import importlib
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

# Each setting's names in gensim and fastText, and its value in palama unless it is given.
SETTINGS = {
    "dimension": ("vector_size", "-dim", 200),
    "window": ("window", "-ws", 10),
    "negatives": ("negative", "-neg", 5),
    "min-count": ("min_count", "-minCount", 3),
    "sample": ("sample", "-t", 1e-4),
    "learning-rate": ("alpha", "-lr", 0.05),
    "epochs": ("epochs", "-epoch", 10),
    "threads": ("workers", "-thread", 2),
    "seed": ("seed", "-seed", 0),
}
Settings = dict[str, float]
# Takes settings, a corpus and a name for the output. Gives the file written and the seconds spent.
Trainer = Callable[[Settings, Path, Path], tuple[Path, float]]


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, check=True, capture_output=True, text=True)


def with_palama(palama: Path, model: str, settings: Settings, corpus: Path, stem: Path) -> tuple[Path, float]:
    output, start = stem.with_suffix(".plm"), time.perf_counter()
    run(
        palama,
        "train",
        corpus,
        "-o",
        output,
        "--model",
        model,
        *(f"--{name}={value}" for name, value in settings.items()),
    )
    return output, time.perf_counter() - start


def with_gensim(kind: str, settings: Settings, corpus: Path, stem: Path) -> tuple[Path, float]:
    named = {SETTINGS[name][0]: value for name, value in settings.items()}
    model = getattr(importlib.import_module("gensim.models"), kind)(sg=1, **named)
    model.build_vocab(corpus_file=str(corpus))
    output, start = stem.with_suffix(".bin"), time.perf_counter()
    model.train(corpus_file=str(corpus), total_words=model.corpus_total_words, epochs=model.epochs)
    seconds = time.perf_counter() - start
    model.wv.save_word2vec_format(str(output), binary=True)
    return output, seconds


def with_original(fasttext: Path, settings: Settings, corpus: Path, stem: Path) -> tuple[Path, float]:
    """Goes by the speed that fastText itself reports."""
    stem.with_suffix(".bin").symlink_to(os.devnull)
    flags = [part for name, value in settings.items() for part in (SETTINGS[name][1], str(value))]
    log = run(fasttext, "skipgram", "-input", corpus, "-output", stem, *flags).stderr
    speed = int(re.findall(r"words/sec/thread: *(\d+)", log)[-1])
    with corpus.open("rb") as lines:
        tokens = sum(len(line.split()) + 1 for line in lines)
    return stem.with_suffix(".vec"), tokens * settings["epochs"] / speed / settings["threads"]


def with_rate(
    train: Trainer, factor: float, settings: Settings, corpus: Path, stem: Path
) -> tuple[Path, float]:
    return train(settings | {"learning-rate": factor * settings["learning-rate"]}, corpus, stem)


def accuracy(options: argparse.Namespace, spaces: list[Path], model: Path) -> float:
    """Supervised VecMap and plain CSLS, which add nothing of palama's own. Uncovered words are wrong."""
    supervised = ["--method", "vecmap", "--no-self-learning", "--dictionary", options.dictionary]
    run(options.palama, "align", *spaces, "-o", model, *supervised)
    scores = json.loads(
        run(options.palama, "evaluate", model, options.test, "--retrieval", "csls", "--json").stdout
    )
    return float(scores["p_at_1"] * scores["coverage"])


def main(options: argparse.Namespace, folder: Path) -> None:
    trainers: dict[str, Trainer] = {
        "word2vec, palama": partial(with_palama, options.palama, "word2vec"),
        "word2vec, gensim": partial(with_gensim, "Word2Vec"),
        "fastText, palama": partial(with_palama, options.palama, "fasttext"),
        "fastText, gensim": partial(with_gensim, "FastText"),
    }
    if options.fasttext:
        trainers["fastText, original"] = partial(with_original, options.fasttext)
    if options.rates:
        trainers = {
            f"{name} x{factor}": partial(with_rate, train, factor)
            for name, train in trainers.items()
            for factor in options.rates
            if name.endswith("palama")
        }
    given = {name: getattr(options, name.replace("-", "_")) for name in SETTINGS}
    for seed in range(options.seed, options.seed + options.seeds):
        for number, (name, train) in enumerate(trainers.items()):
            runs = [
                train(given | {"seed": seed}, corpus, folder / f"{number}-{seed}-{side}")
                for side, corpus in enumerate(options.corpora)
            ]
            score = accuracy(options, [path for path, _ in runs], folder / "model.plm")
            times = "".join(f"{seconds:8.1f} s" for _, seconds in runs)
            print(f"{name:24} seed {seed}{times}   P@1 {score:.1%}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("palama", type=Path, help="the release binary")
    parser.add_argument("corpora", type=Path, nargs=2, help="cleaned text in two languages, not gzipped")
    parser.add_argument("dictionary", type=Path, help="the pairs to align with")
    parser.add_argument("test", type=Path, help="the pairs to score with")
    parser.add_argument("--fasttext", type=Path, help="the original's binary")
    parser.add_argument("--keep", type=Path, help="an empty folder to leave the vectors in")
    parser.add_argument("--seeds", type=int, default=3, help="how many seeds to run")
    parser.add_argument("--rates", type=float, nargs="+", help="multiples of palama's learning rate")
    for setting, (_, _, usual) in SETTINGS.items():
        parser.add_argument(f"--{setting}", type=type(usual), default=usual)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments, arguments.keep or Path(scratch))
