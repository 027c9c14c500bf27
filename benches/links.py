"""Scores and times `palama align-words`, for docs/sentences.md. DATA holds links/ and corpora/.

links.py score DATA [--model EN-FR.plm] [--peers]
links.py time DATA [--pairs 1000000] [--peers]

The peers are the packages eflomal and systran-align, which wraps fast_align.
"""

import argparse
import gzip
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

Pair = tuple[str, str]
Links = set[tuple[int, int]]

XLWA = ["es", "et", "hu", "nl", "ru"]
FAST_ALIGN = """
import sys, systran_align
systran_align.generate_alignment_probabilities(
    *sys.argv[1:], favor_diagonal=True, optimize_tension=True, variational_bayes=True
)
"""


def read_lines(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().split("\n")[:-1]


def read_europarl(data: Path) -> list[Pair]:
    """With punctuation set apart, as the peers need it."""
    sides = [read_lines(data / f"corpora/europarl.{language}.txt.gz") for language in ["en", "fr"]]
    split = [[" ".join(re.findall(r"\w+'?|\S", line)) or "." for line in side] for side in sides]
    return list(zip(*split, strict=True))


def parse(line: str, marks: str = "-") -> Links:
    return {(int(i), int(j)) for i, j in re.findall(rf"(\d+)[{marks}](\d+)", line)}


def run(command: list[str | Path], folder: Path) -> str:
    """Runs a command, and says what it took."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    elapsed, processor = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"{elapsed:.1f} s, {processor:.1f} s of processor time, {usage.ru_maxrss >> 10} MB"


class Aligners:
    """Each aligns the text in a folder, and returns what that took."""

    def __init__(self, folder: Path, binary: Path) -> None:
        self.folder, self.binary = folder, binary.resolve()

    def write(self, pairs: list[Pair]) -> None:
        (self.folder / "text").write_text("".join(f"{source} ||| {target}\n" for source, target in pairs))
        (self.folder / "lower").write_text((self.folder / "text").read_text().lower())

    def links(self, name: str = "links") -> list[Links]:
        return [parse(line) for line in (self.folder / name).read_text().splitlines()]

    def palama(self, *model: Path) -> str:
        return run([self.binary, "align-words", *model, "text", "-o", "links"], self.folder)

    def eflomal(self) -> str:
        """Leaves the intersection of both directions."""
        program = Path(sys.executable).with_name("eflomal-align")
        cost = run([program, "--overwrite", "-i", "lower", "-f", "forward", "-r", "reverse"], self.folder)
        both = [a & b for a, b in zip(self.links("forward"), self.links("reverse"), strict=True)]
        lines = [" ".join(f"{i}-{j}" for i, j in links) + "\n" for links in both]
        (self.folder / "links").write_text("".join(lines))
        return cost

    def fast_align(self) -> str:
        return run([sys.executable, "-c", FAST_ALIGN, "lower", "forward", "reverse"], self.folder)


def error_rate(found: list[Links], gold: list[str]) -> float:
    """Of Och and Ney, in percent."""
    right = total = 0
    for links, line in zip(found, gold, strict=False):
        right += len(links & parse(line)) + len(links & parse(line, "-p"))
        total += len(links) + len(parse(line))
    return 100 - 100 * right / total


def score(arguments: argparse.Namespace, aligners: Aligners) -> None:
    def rows(name: str) -> list[list[str]]:
        return [line.split("\t") for line in read_lines(arguments.data / f"links/{name}.tsv.gz")]

    def rate(name: str, more: list[Pair], align: Callable[[], str]) -> float:
        gold = rows(f"{name}.test")
        aligners.write([(row[0], row[1]) for row in gold] + more)
        align()
        return error_rate(aligners.links(), [row[2] for row in gold])

    def xlwa(name: str, align: Callable[[], str]) -> float:
        return rate(name, [(row[0], row[1]) for row in rows(f"{name}.dev") + rows(f"{name}.train")], align)

    methods: dict[str, Callable[[], str]] = {"palama": aligners.palama}
    if arguments.peers:
        methods["eflomal"] = aligners.eflomal
    for method, align in methods.items():
        rates = {language: round(xlwa(f"xlwa-en-{language}", align), 1) for language in XLWA}
        print(f"{method}, XL-WA: {sum(rates.values()) / len(rates):.1f} {rates}")
        print(f"{method}, wpt-ro-en: {rate('wpt-ro-en', [], align):.1f}")
    if arguments.model:
        methods["palama with the model"] = lambda: aligners.palama(arguments.model.resolve())
    for method, align in methods.items():
        alone, helped = (rate("hansards-en-fr", more, align) for more in [[], read_europarl(arguments.data)])
        print(f"{method}, Hansards: {alone:.1f}, and with Europarl {helped:.1f}")


def measure(arguments: argparse.Namespace, aligners: Aligners) -> None:
    """Past the end of Europarl it is repeated, with some of its longer words changed into new ones."""
    europarl, chance = read_europarl(arguments.data), random.Random(0)

    def vary(line: str, copy: int) -> str:
        words = line.split()
        return " ".join(w + chr(96 + copy % 26) if len(w) > 5 and chance.random() < 0.2 else w for w in words)

    pairs = europarl[: arguments.pairs]
    for index in range(len(pairs), arguments.pairs):
        copy, (source, target) = index // len(europarl), europarl[index % len(europarl)]
        pairs.append((vary(source, copy), vary(target, copy)))
    aligners.write(pairs)
    pairs.clear()
    for align in [aligners.palama] + ([aligners.eflomal, aligners.fast_align] if arguments.peers else []):
        print(f"{align.__name__}: {align()}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=["score", "time"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--pairs", type=int, default=50_000)
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--palama", type=Path, default=Path("target/release/palama"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        job = score if arguments.job == "score" else measure
        job(arguments, Aligners(Path(folder), arguments.palama))


if __name__ == "__main__":
    main()
