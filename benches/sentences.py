"""Measures mining and shortlists on line-aligned text, for docs/sentences.md and docs/export.md.

sentences.py mine MODEL SRC TRG --pairs 5000 --unpaired 5000
sentences.py shortlist MODEL SRC TRG --pairs 5000
"""

import argparse
import gzip
import random
import subprocess
import tempfile
import time
import unicodedata
from collections import defaultdict
from pathlib import Path

import numpy as np

Pair = tuple[str, str]


def words(line: str) -> list[str]:
    """Lower-cased runs of letters, marks, digits and joiners."""
    kept = (c if unicodedata.category(c)[0] in "LMN" or c == "\u200d" else " " for c in line.lower())
    return "".join(kept).split()


def read_pairs(paths: list[Path]) -> list[Pair]:
    """Pairs in which neither line is empty or a repeat, so that each line has one right answer."""
    texts = [gzip.decompress(path.read_bytes()).decode().split("\n") for path in paths]
    seen: set[tuple[int, str]] = set()
    pairs = []
    for source, target in zip(*texts, strict=True):
        keys = {(0, " ".join(words(source))), (1, " ".join(words(target)))}
        if all(key for _, key in keys) and not keys & seen:
            pairs.append((source, target))
        seen |= keys
    return pairs


class Bench:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments, self.folder = arguments, folder
        self.all = read_pairs(arguments.texts)[arguments.skip :]
        self.pairs = self.all[: arguments.pairs]

    def palama(self, command: str, *rest: str) -> list[str]:
        line = [
            self.arguments.palama.resolve(),
            "-q",
            command,
            self.arguments.model.resolve(),
            *rest,
        ]
        started = time.perf_counter()
        output = subprocess.run(line, cwd=self.folder, check=True, stdout=subprocess.PIPE, text=True).stdout
        print(f"({command} took {time.perf_counter() - started:.1f} s)")
        return output.split("\n")[:-1]

    def write(self, sides: list[list[str]]) -> None:
        for name, lines in zip(["source", "target"], sides, strict=True):
            (self.folder / name).write_text("".join(f"{line}\n" for line in lines))

    def mine(self) -> None:
        count, unpaired = len(self.pairs), self.arguments.unpaired
        sides = []
        for side in range(2):
            extra = self.all[count + side * unpaired :][:unpaired]
            sides.append([pair[side] for pair in self.pairs + extra])
            random.Random(side).shuffle(sides[side])
        self.write(sides)
        gold = set(self.pairs)

        def score(name: str, found: list[tuple[int, int]]) -> None:
            right = np.cumsum([(sides[0][i], sides[1][j]) in gold for i, j in found])
            f1 = 2 * right / (np.arange(1, len(found) + 1) + count)
            for cut, end in [("all", len(found) - 1), ("best cut", int(f1.argmax()))]:
                print(
                    f"{name}, {cut}: P {right[end] / (end + 1):.1%} R {right[end] / count:.1%} F1 {f1[end]:.1%}"
                )

        print(f"{count} pairs among {len(sides[0])} lines a side")
        for options in self.arguments.margins:
            margin = [] if options == "default" else ["--min-margin", options]
            rows = [
                row.split("\t") for row in self.palama("mine", "source", "target", "--line-numbers", *margin)
            ]
            score(f"margin {options}", [(int(i) - 1, int(j) - 1) for _, i, j in rows])

        cosines = self.mean_vectors("source", sides[0]) @ self.mean_vectors("target", sides[1]).T
        proposed = {
            *enumerate(cosines.argmax(1)),
            *((i, j) for j, i in enumerate(cosines.argmax(0))),
        }
        found: dict[int, int] = {}
        taken = set()
        for i, j in sorted(proposed, key=lambda pair: -cosines[pair]):
            if i not in found and j not in taken:
                found[i] = j
                taken.add(j)
        score("cosine of mean vectors", list(found.items()))

    def mean_vectors(self, side: str, lines: list[str]) -> np.ndarray:
        self.palama("export", "--format", f"{side}-vectors", "-o", "space.npy")
        vectors = np.load(self.folder / "space.npy")
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
        vocabulary = (self.folder / "space.vocab").read_text().lower().split("\n")[:-1]
        rows = {word: row for row, word in reversed(list(enumerate(vocabulary)))}
        sums = np.array(
            [vectors[[rows[word] for word in words(line) if word in rows]].sum(0) for line in lines]
        )
        return sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)

    def shortlist(self) -> None:
        """The share of a translation's words that its source sentence's shortlist holds."""
        self.palama("export", "--format", "target-vectors", "-o", "space.npy")
        vocabulary = (self.folder / "space.vocab").read_text().split("\n")
        frequent = list(dict.fromkeys(word for entry in vocabulary for word in words(entry)[:1]))
        tokens = [[words(line) for line in pair] for pair in self.pairs]
        total = sum(len(target) for _, target in tokens)

        def recall(lists: list[set[str]], common: set[str]) -> float:
            pairs = zip(lists, tokens, strict=True)
            return (
                sum(word in listed or word in common for listed, (_, target) in pairs for word in target)
                / total
            )

        print(f"the whole vocabulary holds {recall([set()] * len(tokens), set(frequent)):.1%}")
        table = defaultdict(list)
        self.palama("export", "--format", "source-vectors", "-o", "source.npy")
        vocabularies = ["--source-vocabulary", "source.vocab", "--target-vocabulary", "space.vocab"]
        for line in self.palama("export", "--format", "marian", "-o", "/dev/stdout", *vocabularies):
            target, source, _ = line.split(" ")
            table[source].append(target)
        cased = {source.lower(): source for source in reversed(table)}
        needed = {word for source, _ in tokens for word in source}
        rows = {word: [words(other)[:1] for other in table[cased.get(word, word)]] for word in needed}
        for first, best in [(100, 1), (100, 10), (100, 50), (1000, 10), (1000, 50)]:
            common = set(frequent[:first])
            lists = [
                {one for word in source for other in rows[word][:best] for one in other}
                for source, _ in tokens
            ]
            size = first + sum(len(listed - common) for listed in lists) // len(lists)
            alone = recall([set()] * len(tokens), set(frequent[:size]))
            print(
                f"first {first} best {best}: size {size}, recall {recall(lists, common):.1%}, by frequency {alone:.1%}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=["mine", "shortlist"])
    parser.add_argument("model", type=Path)
    parser.add_argument("texts", type=Path, nargs=2, help="gzipped and line-aligned")
    parser.add_argument("--pairs", type=int, default=5000)
    parser.add_argument("--unpaired", type=int, default=0)
    parser.add_argument("--skip", type=int, default=0, help="pairs to pass over first")
    parser.add_argument("--margins", nargs="+", default=["default"])
    parser.add_argument("--palama", type=Path, default=Path("target/release/palama"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        getattr(Bench(arguments, Path(folder)), arguments.job)()


if __name__ == "__main__":
    main()
