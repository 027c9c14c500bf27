"""Scores and times `palama align-words`, and compares the shortlists of `learn`.

DATA holds links/, corpora/ and vectors/.

links.py score DATA [--model EN-FR.plm] [--peers]
links.py time DATA [--pairs 1000000] [--peers]
links.py shortlist DATA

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
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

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

    def write(self, pairs: Iterable[Pair]) -> None:
        """A line at a time, since a child's peak memory starts from this process's."""
        with (self.folder / "text").open("w") as text, (self.folder / "lower").open("w") as lower:
            for source, target in pairs:
                text.write(f"{source} ||| {target}\n")
                lower.write(f"{source} ||| {target}\n".lower())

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

    def pair(index: int) -> Pair:
        copy, (source, target) = index // len(europarl), europarl[index % len(europarl)]
        return (vary(source, copy), vary(target, copy)) if copy else (source, target)

    aligners.write(map(pair, range(arguments.pairs)))
    for align in [aligners.palama] + ([aligners.eflomal, aligners.fast_align] if arguments.peers else []):
        print(f"{align.__name__}: {align()}")


Table = dict[str, list[str]]


def shortlists(table: Table, best: int, common: set[str], pairs: list[Pair]) -> tuple[float, float]:
    """The mean size of a sentence's shortlist, and the percentage of its translation's tokens in it."""
    sizes = found = total = 0
    for source, target in pairs:
        listed = common.union(*(table.get(word, [])[:best] for word in source.split()))
        sizes += len(listed)
        found += sum(word in listed for word in target.split())
        total += len(target.split())
    return sizes / len(pairs), 100 * found / total


def extract(pairs: list[Pair], links: list[Links]) -> Table:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (source, target), own in zip(pairs, links, strict=True):
        words = source.split(), target.split()
        for i, j in own:
            counts[words[0][i]][words[1][j]] += 1
    return {word: [other for other, _ in linked.most_common()] for word, linked in counts.items()}


def compare_shortlists(arguments: argparse.Namespace, aligners: Aligners) -> None:
    """At each size, eflomal has the best of its two directions, their union and their intersection."""
    europarl = [
        (a.lower().replace("'", " '"), b.lower().replace("'", " '")) for a, b in read_europarl(arguments.data)
    ]
    training, held_out, folder = europarl[:20_000], europarl[-2000:], aligners.folder
    aligners.write(training)
    for side, name in enumerate(["source", "target"]):
        tokens = Counter(word for pair in training + held_out for word in pair[side].split())
        (folder / name).write_text("".join(f"{token}\n" for token in ["</s>", *tokens]))
    common = {word for word, _ in Counter(w for _, line in training for w in line.split()).most_common(100)}
    vectors = [arguments.data.resolve() / f"vectors/web.{language}.vec.gz" for language in ["en", "fr"]]
    run([aligners.binary, "learn", *vectors, "--parallel", "text", "-o", "model.plm"], folder)
    vocabularies = ["--source-vocabulary", "source", "--target-vocabulary", "target"]
    run([aligners.binary, "export", "model.plm", "-f", "marian", "-o", "lex", *vocabularies], folder)
    own: Table = defaultdict(list)
    for line in (folder / "lex").read_text().splitlines():
        target, source, _ = line.split(" ")
        own[source].append(target)
    aligners.eflomal()
    forward, reverse = aligners.links("forward"), aligners.links("reverse")
    union = [a | b for a, b in zip(forward, reverse, strict=True)]
    tables = [extract(training, links) for links in [forward, reverse, union, aligners.links()]]
    steps = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100, 200, 400, 1000, 10_000]
    curves = [np.array([shortlists(table, best, common, held_out) for best in steps]) for table in tables]
    for best in [1, 3, 10, 20, 50]:
        size, recall = shortlists(own, best, common, held_out)
        rival = max(float(np.interp(size, curve[:, 0], curve[:, 1])) for curve in curves)
        print(f"first 100, best {best}: size {size:.0f}, recall {recall:.1f}, eflomal {rival:.1f}")


JOBS = {"score": score, "time": measure, "shortlist": compare_shortlists}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--pairs", type=int, default=50_000)
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--palama", type=Path, default=Path("target/release/palama"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        JOBS[arguments.job](arguments, Aligners(Path(folder), arguments.palama))


if __name__ == "__main__":
    main()
