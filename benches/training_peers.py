"""Time one epoch of skip-gram beside gensim and the original fastText, with the same settings.

palama is timed as a whole process. The peers are timed only while they train, since setting up
their two million buckets would weigh too much on a small corpus.
"""

import argparse
import importlib
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

THREADS = 2
# Each setting's name in palama, gensim and fastText, and its value.
SETTINGS = [
    ("--dimension", "vector_size", "-dim", 300),
    ("--window", "window", "-ws", 5),
    ("--negatives", "negative", "-neg", 5),
    ("--min-count", "min_count", "-minCount", 5),
    ("--sample", "sample", "-t", 1e-4),
    ("--learning-rate", "alpha", "-lr", 0.05),
    ("--epochs", "epochs", "-epoch", 1),
    ("--threads", "workers", "-thread", THREADS),
]


def timed(name: str, job: Callable[[], object]) -> None:
    start, before = time.perf_counter(), sum(os.times()[:4])
    job()
    elapsed, used = time.perf_counter() - start, sum(os.times()[:4]) - before
    print(f"{name:20}{elapsed:6.2f} s elapsed {used:6.2f} s of processor", flush=True)


def run(command: list[str | Path], column: int) -> str:
    flags = [str(part) for setting in SETTINGS for part in (setting[column], setting[3])]
    return subprocess.run([*command, *flags], check=True, capture_output=True, text=True).stderr


def compare(kind: str, palama: Path, corpus: Path, folder: Path) -> None:
    timed(
        f"{kind}, palama", lambda: run([palama, "train", corpus, "-o", folder / "a.plm", "--model", kind], 0)
    )
    gensim = getattr(importlib.import_module("gensim.models"), kind)
    model = gensim(sg=1, **{name: value for _, name, _, value in SETTINGS})
    model.build_vocab(corpus_file=str(corpus))
    size = {"total_words": model.corpus_total_words, "epochs": model.epochs}
    timed(f"{kind}, gensim", lambda: model.train(corpus_file=str(corpus), **size))


def original(fasttext: Path, corpus: Path, folder: Path) -> None:
    """Goes by the speed that fastText itself reports."""
    (folder / "a.bin").symlink_to(os.devnull)
    log = run([fasttext, "skipgram", "-input", corpus, "-output", folder / "a"], 2)
    speed = int(re.findall(r"words/sec/thread: *(\d+)", log)[-1])
    with corpus.open("rb") as lines:
        tokens = sum(len(line.split()) + 1 for line in lines)
    print(f"{'FastText, original':20}{tokens / speed / THREADS:6.2f} s elapsed")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("palama", type=Path, help="the release binary")
    parser.add_argument("corpus", type=Path, help="cleaned text, not gzipped")
    parser.add_argument("--models", nargs="*", default=["Word2Vec", "FastText"], help="gensim's classes")
    parser.add_argument("--fasttext", type=Path, help="the original's binary")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.models:
            compare(name, options.palama, options.corpus, Path(scratch))
        if options.fasttext:
            original(options.fasttext, options.corpus, Path(scratch))
