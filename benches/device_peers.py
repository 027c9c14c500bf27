"""Time palama on a GPU beside PyTorch's exact search and a checkout of VecMap with --cuda."""

import argparse
import gzip
import importlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

WORDS, DIMENSION, K = 200_000, 300, 10


def run(*command: object) -> str:
    return subprocess.run(
        [str(part) for part in command], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def seconds(job: Callable[..., object], *arguments: object, runs: int = 1) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job(*arguments)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def search(options: argparse.Namespace, folder: Path) -> None:
    torch = importlib.import_module("torch")
    random = np.random.default_rng(1)
    matrices = [random.standard_normal((WORDS, DIMENSION), dtype=np.float32) for _ in range(2)]
    paths = [folder / "queries.npy", folder / "rows.npy"]
    for path, matrix in zip(paths, matrices):
        np.save(path, matrix)
        path.with_suffix(".vocab").write_text("\n".join(f"word{row}" for row in range(WORDS)))
    print(run(options.bench.resolve(), *paths), end="")

    def upload() -> list[Any]:
        # The tensor cores' fastest kernels need a multiple of 8 dimensions.
        functional = torch.nn.functional
        units = [functional.normalize(torch.from_numpy(matrix).cuda()) for matrix in matrices]
        return [functional.pad(unit.half(), (0, -DIMENSION % 8)) for unit in units]

    def top(sides: list[Any], batch: int) -> list[Any]:
        found = [(queries @ sides[1].T).topk(K) for queries in sides[0].split(batch)]
        return [torch.cat(parts).cpu() for parts in zip(*found)]

    sides = upload()
    resident, batch = min((seconds(top, sides, batch, runs=3), batch) for batch in (512, 2048, 8192))
    whole = seconds(lambda: top(upload(), batch), runs=7)
    print(f"PyTorch, batches of {batch}: {whole:.3f} s; without its upload: {resident:.3f} s")


def align(options: argparse.Namespace, folder: Path) -> None:
    inputs = [folder / "source.vec", folder / "target.vec"]
    for plain, packed in zip(inputs, (options.source, options.target)):
        plain.write_bytes(gzip.decompress(packed.read_bytes()))

    palama, model = options.palama.resolve(), folder / "model.plm"
    ours = [palama, "--quiet", "align", *inputs, "-o", model, "--method", "vecmap", "--json"]
    for device in options.devices:
        for seed in range(options.seeds):
            start = time.perf_counter()
            iterations = len(json.loads(run(*ours, "--device", device, "--seed", seed))["curve"])
            taken = time.perf_counter() - start
            scores = json.loads(run(palama, "evaluate", model, options.test, "--retrieval", "csls", "--json"))
            print(
                f"palama, {device}, seed {seed}: {taken:.2f} s, {iterations} iterations, P@1 {scores['p_at_1']:.2%}"
            )

    log, outputs = folder / "log", [folder / "source.out", folder / "target.out"]
    theirs = [
        sys.executable,
        options.vecmap / "map_embeddings.py",
        "--cuda",
        "--unsupervised",
        *inputs,
        *outputs,
    ]
    # A short run first, so that CuPy has compiled its kernels.
    run(*theirs, "--stochastic_interval", 1, "--threshold", 1)
    taken = seconds(run, *theirs, "--log", log)
    steps = [float(line.split()[-1]) for line in log.read_text().splitlines()]
    print(f"VecMap: {taken:.2f} s, {len(steps)} iterations of {statistics.median(steps):.3f} s")
    evaluate = [sys.executable, options.vecmap / "eval_translation.py", "--cuda", "--retrieval", "csls"]
    print(run(*evaluate, *outputs, "-d", options.test), end="")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    jobs = parser.add_subparsers(required=True)
    searching = jobs.add_parser("search", help="exact top 10 among random vectors")
    searching.add_argument("bench", type=Path, help="the program that `cargo bench --bench device` builds")
    searching.set_defaults(job=search)
    aligning = jobs.add_parser("align", help="unsupervised VecMap")
    aligning.add_argument("palama", type=Path, help="the release binary")
    aligning.add_argument("vecmap", type=Path, help="a checkout of VecMap")
    aligning.add_argument("source", type=Path, help="gzipped text vectors")
    aligning.add_argument("target", type=Path, help="gzipped text vectors")
    aligning.add_argument("test", type=Path, help="a test dictionary")
    aligning.add_argument("--seeds", type=int, default=5, help="runs of palama on each device")
    aligning.add_argument("--devices", nargs="+", default=["cuda", "cpu"])
    aligning.set_defaults(job=align)
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        chosen.job(chosen, Path(scratch))
