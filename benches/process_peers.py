"""Time post-processing of 200,000 x 300 vectors beside NumPy and scikit-learn.

palama is timed as a whole process, which maps a store and writes the result to /dev/null; the peers
only within their calls, on a matrix that is already in memory.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA

WORDS, DIMENSION = 200_000, 300


def unit(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.linalg.norm(matrix, axis=1, keepdims=True)


def normalize(matrix: np.ndarray, rounds: int) -> np.ndarray:
    for _ in range(rounds):
        matrix = unit(matrix)
        matrix -= matrix.mean(axis=0)
    return unit(matrix)


def order(matrix: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(matrix.T @ matrix)
    return matrix @ (vectors * values**0.15)


def ppa(matrix: np.ndarray) -> np.ndarray:
    pca = PCA(7).fit(matrix)
    centred = matrix - pca.mean_
    centred -= centred @ pca.components_.T @ pca.components_
    return centred


PEERS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "unit center unit": partial(normalize, rounds=1),
    "iternorm": partial(normalize, rounds=5),
    "order:0.15": order,
    "ppa": ppa,
    "pca:150": PCA(150).fit_transform,
    "ppa-pca-ppa": lambda matrix: ppa(PCA(150).fit_transform(ppa(matrix))),
}


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def main(palama: Path, folder: Path) -> None:
    matrix = np.random.default_rng(1).standard_normal((WORDS, DIMENSION), np.float32)
    np.save(folder / "a.npy", matrix)
    (folder / "a.vocab").write_text("\n".join(f"word{row}" for row in range(WORDS)))
    subprocess.run([palama, "--quiet", "convert", folder / "a.npy", folder / "a.plm"], check=True)
    sink = folder / "sink.bin"
    sink.symlink_to("/dev/null")
    for steps, peer in PEERS.items():
        command = [palama, "--quiet", "process", folder / "a.plm", "-o", sink]
        job = partial(subprocess.run, command + steps.split(), check=True)
        ours = min(seconds(job) for _ in range(2))
        theirs = min(seconds(partial(peer, matrix)) for _ in range(2))
        print(f"{steps:18} palama {ours:5.2f} s   peer {theirs:5.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("palama", type=Path, help="the release binary")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().palama, Path(scratch))
