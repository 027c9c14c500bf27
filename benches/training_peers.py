"""Time one epoch of skip-gram beside gensim and the original fastText, with the same settings.

palama and fastText are timed as whole processes; gensim from counting words to the end of training.
"""

import argparse
import importlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

THREADS, DIMENSION, WINDOW, NEGATIVES, MIN_COUNT, SAMPLE, RATE = 2, 300, 5, 5, 5, 1e-4, 0.05


def jobs(palama: Path, fasttext: Path, corpus: Path, folder: Path) -> dict[str, Callable[[], object]]:
    models = importlib.import_module("gensim.models")

    def process(*command: str | Path, settings: str) -> Callable[[], object]:
        return lambda: subprocess.run([*command, *settings.split()], check=True, capture_output=True)

    def gensim(model: str) -> Callable[[], object]:
        shape = {"vector_size": DIMENSION, "window": WINDOW, "negative": NEGATIVES, "min_count": MIN_COUNT}
        run = {"sg": 1, "epochs": 1, "sample": SAMPLE, "alpha": RATE, "workers": THREADS}
        return lambda: getattr(models, model)(corpus_file=str(corpus), **shape, **run)

    ours = f"--dimension {DIMENSION} --window {WINDOW} --negatives {NEGATIVES} --min-count {MIN_COUNT} "
    ours += f"--epochs 1 --sample {SAMPLE} --learning-rate {RATE} --threads {THREADS} --model"
    theirs = f"-dim {DIMENSION} -ws {WINDOW} -neg {NEGATIVES} -minCount {MIN_COUNT} "
    theirs += f"-epoch 1 -t {SAMPLE} -lr {RATE} -thread {THREADS}"
    train = [palama, "train", corpus, "-o", folder / "a.plm"]
    # fastText's 2.4 GB model is thrown away, so that the disk is not timed.
    (folder / "a.bin").symlink_to(os.devnull)
    return {
        "word2vec, palama": process(*map(str, train), settings=f"{ours} word2vec"),
        "word2vec, gensim": gensim("Word2Vec"),
        "fasttext, palama": process(*map(str, train), settings=f"{ours} fasttext"),
        "fasttext, gensim": gensim("FastText"),
        "fasttext, original": process(
            fasttext, "skipgram", "-input", corpus, "-output", folder / "a", settings=theirs
        ),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("palama", type=Path, help="the release binary")
    parser.add_argument("fasttext", type=Path, help="the original's binary")
    parser.add_argument("corpus", type=Path, help="cleaned text, not gzipped")
    parser.add_argument("--only", default="", help="run the jobs whose names hold this")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name, job in jobs(options.palama, options.fasttext, options.corpus, Path(scratch)).items():
            if options.only in name:
                start, before = time.perf_counter(), sum(os.times()[:4])
                job()
                elapsed, used = time.perf_counter() - start, sum(os.times()[:4]) - before
                print(f"{name:20}{elapsed:6.1f} s elapsed {used:6.1f} s of processor", flush=True)
