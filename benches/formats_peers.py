"""Time reading and writing text vectors beside gensim and a checkout of VecMap.

palama is timed as a whole process by the clock. The peers use one core, and are charged
only the processor time of their calls.
"""

import argparse
import importlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

WORDS, DIMENSION = 50_000, 300


def best(job: Callable[[], object], clock: Callable[[], float], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = clock()
        job()
        times.append(clock() - start)
    return min(times)


def main(palama: Path, checkout: Path, folder: Path) -> None:
    sys.path.insert(0, str(checkout))
    vecmap = importlib.import_module("embeddings")
    gensim = importlib.import_module("gensim.models").KeyedVectors

    def ours(*arguments: str | Path) -> float:
        command = [palama, "--quiet", *arguments]
        return best(lambda: subprocess.run(command, check=True, capture_output=True), time.perf_counter, 7)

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
        "write, VecMap": best(vecmap_write, time.process_time, 1),
        "write, palama": ours("convert", store, copy),
        "write, palama --digits six": ours("convert", store, copy, "--digits", "six"),
        "read, palama": ours("info", text),
        "read, VecMap": best(vecmap_read, time.process_time, 2),
        "read, gensim": best(lambda: gensim.load_word2vec_format(text), time.process_time, 1),
    }
    for job, taken in seconds.items():
        print(f"{job:28}{taken:7.3f} s")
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
