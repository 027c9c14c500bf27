"""Time reading and writing text vectors beside gensim and a checkout of VecMap.

palama is timed as a whole process, its sync to disk included; the peers only within their calls.
"""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

WORDS, DIMENSION = 50_000, 300


def best(job: Callable[[], object], runs: int) -> tuple[float, float]:
    """The least elapsed time and the least processor time, over all threads and children."""
    elapsed, used = [], []
    for _ in range(runs):
        start, before = time.perf_counter(), sum(os.times()[:4])
        job()
        elapsed.append(time.perf_counter() - start)
        used.append(sum(os.times()[:4]) - before)
    return min(elapsed), min(used)


def main(palama: Path, checkout: Path, folder: Path) -> None:
    sys.path.insert(0, str(checkout))
    vecmap = importlib.import_module("embeddings")
    gensim = importlib.import_module("gensim.models").KeyedVectors

    def ours(*arguments: str | Path) -> tuple[float, float]:
        command = [palama, "--quiet", *arguments]
        return best(lambda: subprocess.run(command, check=True, capture_output=True), 7)

    random = np.random.default_rng(1)
    words = [f"word{number}" for number in random.permutation(WORDS)]
    matrix = random.normal(0, 0.1, (WORDS, DIMENSION)).astype(np.float32)
    text, store, copy = folder / "a.vec", folder / "a.plm", folder / "b.vec"
    np.save(folder / "a.npy", matrix)
    (folder / "a.vocab").write_text("\n".join(words))
    subprocess.run([palama, "--quiet", "convert", folder / "a.npy", store], check=True)

    def vecmap_write() -> None:
        with text.open("w") as file:
            vecmap.write(words, matrix, file)

    def vecmap_read() -> None:
        with text.open() as file:
            vecmap.read(file, dtype="float32")

    seconds = {
        "write, VecMap": best(vecmap_write, 1),
        "write, palama": ours("convert", store, copy),
        "write, palama --digits six": ours("convert", store, copy, "--digits", "six"),
        "read, palama": ours("info", text),
        "read, VecMap": best(vecmap_read, 2),
        "read, gensim": best(lambda: gensim.load_word2vec_format(text), 1),
    }
    for job, (elapsed, used) in seconds.items():
        print(f"{job:28}{elapsed:6.2f} s elapsed {used:6.2f} s of processor")
    print(
        f"{text.stat().st_size / 1e6:.0f} MB; same bytes as VecMap: {text.read_bytes() == copy.read_bytes()}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("palama", type=Path, help="the release binary")
    parser.add_argument("vecmap", type=Path, help="a checkout of VecMap")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.palama, options.vecmap, Path(scratch))
