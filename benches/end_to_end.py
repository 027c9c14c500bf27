"""Time whole jobs through the command line, with peak memory and accuracy, optionally beside VecMap.

DATA holds dictionaries/NAME-L1-L2.{train,test}.tsv and, for each language L, vectors/NAME.L.vec.gz or
vectors/NAME-L1-L2.L.vec.gz. VecMap needs NumPy in this interpreter.
"""

import argparse
import gzip
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

# Each job's options, and whether it gets the training dictionary.
JOBS: dict[str, tuple[list[str], bool]] = {
    "supervised": (["--method", "vecmap", "--no-self-learning"], True),
    "unsupervised": (["--method", "vecmap"], False),
    "auto": ([], False),
    "auto-dictionary": ([], True),
    "structure-only": (["--structure-only"], False),
}
# VecMap takes hours unsupervised, so only this many of its iterations are timed.
PEER_ITERATIONS = 4


@dataclass
class Pair:
    name: str
    vectors: list[Path]
    train: Path
    test: Path


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def run(command: Sequence[str | Path], until: Callable[[], bool] | None = None) -> Run:
    """Runs a command to its end, or kills it once `until` holds."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        while not (ended := os.wait4(process.pid, os.WNOHANG if until else 0))[0]:
            if until and until():
                os.kill(process.pid, 9)
            time.sleep(0.2)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        output.seek(0)
        errors.seek(0)
        if process.returncode not in (0, 3, -9):
            sys.exit(errors.read())
        return Run(seconds, ended[2].ru_maxrss / 1000, output.read())


def pairs(data: Path, wanted: list[str] | None, scratch: Path) -> Iterator[Pair]:
    for test in sorted(data.glob("dictionaries/*.test.tsv")):
        name = test.name.removesuffix(".test.tsv")
        if wanted and name not in wanted:
            continue
        prefix, *languages = name.rsplit("-", 2)
        names = [f"{stem}.{language}.vec.gz" for language in languages for stem in (name, prefix)]
        given = [path for file in names if (path := data / "vectors" / file).exists()]
        if not given:  # The dictionary is for a text.
            continue
        vectors = [scratch / f"{language}.vec" for language in languages]
        for packed, plain in zip(given, vectors, strict=True):
            # Streamed, since a child's peak memory starts from this process's.
            with gzip.open(packed) as source, plain.open("wb") as target:
                shutil.copyfileobj(source, target)
        yield Pair(name, vectors, test.with_name(f"{name}.train.tsv"), test)


def show(pair: Pair, job: str, tool: str, seconds: float, megabytes: float, remarks: str) -> None:
    print(
        f"{pair.name:16}{job:16}{tool:7}{seconds:8.2f} s{megabytes:6.0f} MB  {remarks}",
        flush=True,
    )


def measure_palama(palama: Path, pair: Pair, job: str, seeds: int, scratch: Path) -> None:
    """Prints medians over the seeds. The supervised job's time includes its evaluation."""
    options, supervised = JOBS[job]
    model = scratch / "model.plm"
    align: list[str | Path] = [
        palama,
        "align",
        *pair.vectors,
        "-o",
        model,
        "--keep-failed",
        "--json",
        *options,
    ]
    if supervised:
        align += ["--dictionary", pair.train]
    evaluate: list[str | Path] = [palama, "evaluate", model, pair.test, "--json"]
    times, peaks, plain, reranked, reports = [], [], [], [], []
    for seed in range(seeds):
        aligned = run([*align, "--seed", str(seed)])
        scored = run([*evaluate, "--retrieval", "csls"])
        times.append(aligned.seconds + (scored.seconds if job == "supervised" else 0))
        peaks.append(max(aligned.megabytes, scored.megabytes))
        plain.append(100 * json.loads(scored.output)["p_at_1"])
        reranked.append(100 * json.loads(run(evaluate).output)["p_at_1"])
        reports.append(json.loads(aligned.output))
    remarks = (
        f"CSLS {statistics.median(plain):.2f}, default {statistics.median(reranked):.2f} "
        f"({min(reranked):.1f} to {max(reranked):.1f}); "
        f"{statistics.median(len(report['curve']) for report in reports):.0f} iterations; "
        + " ".join(report["verdict"]["rating"] for report in reports)
    )
    show(pair, job, "palama", statistics.median(times), max(peaks), remarks)


def measure_vecmap(checkout: Path, pair: Pair, job: str, scratch: Path) -> None:
    mapped = [scratch / "source.mapped", scratch / "target.mapped"]
    command: list[str | Path] = [
        sys.executable,
        checkout / "map_embeddings.py",
        *pair.vectors,
        *mapped,
    ]
    if job == "supervised":
        aligned = run([*command, "--supervised", pair.train])
        scored = run(
            [
                sys.executable,
                checkout / "eval_translation.py",
                *mapped,
                "-d",
                pair.test,
                "--retrieval",
                "csls",
            ]
        )
        remarks = f"CSLS {scored.output.split(':')[-1].strip(' %' + os.linesep)}"
        show(
            pair,
            job,
            "VecMap",
            aligned.seconds + scored.seconds,
            max(aligned.megabytes, scored.megabytes),
            remarks,
        )
    elif job == "unsupervised":
        log = scratch / "log.tsv"
        log.write_text("")
        cut = run(
            [*command, "--unsupervised", "--log", log],
            lambda: log.read_text().count("\n") >= PEER_ITERATIONS,
        )
        seconds = statistics.median(float(line.split("\t")[-1]) for line in log.read_text().splitlines())
        show(
            pair,
            job,
            "VecMap",
            seconds,
            cut.megabytes,
            f"per iteration, the median of {PEER_ITERATIONS}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--palama", type=Path, default=Path("target/release/palama"))
    parser.add_argument("--peer", type=Path, help="a checkout of VecMap")
    parser.add_argument("--pairs", nargs="+", help="default: all")
    parser.add_argument(
        "--jobs",
        nargs="+",
        choices=JOBS,
        default=["supervised", "auto", "auto-dictionary"],
    )
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for pair in pairs(arguments.data, arguments.pairs, scratch):
            for job in arguments.jobs:
                measure_palama(arguments.palama, pair, job, arguments.seeds, scratch)
                if arguments.peer:
                    measure_vecmap(arguments.peer, pair, job, scratch)


if __name__ == "__main__":
    main()
