"""Measures shortlists on line-aligned text, for docs/export.md.

sentences.py shortlist MODEL SRC TRG --pairs 5000
"""

import argparse
import gzip
import subprocess
import tempfile
import time
import unicodedata
from collections import defaultdict
from pathlib import Path

Pair = tuple[str, str]


def words(line: str) -> list[str]:
    """Lower-cased runs of letters, marks, digits and joiners."""
    kept = (c if unicodedata.category(c)[0] in "LMN" or c == "\u200d" else " " for c in line.lower())
    return "".join(kept).split()


def distinct_pairs(all_pairs: list[Pair]) -> list[Pair]:
    """Pairs in which neither line is empty or a repeat, so that each line has one right answer."""
    seen: set[tuple[int, str]] = set()
    pairs = []
    for source, target in all_pairs:
        keys = {(0, " ".join(words(source))), (1, " ".join(words(target)))}
        if all(key for _, key in keys) and not keys & seen:
            pairs.append((source, target))
        seen |= keys
    return pairs


class Bench:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments, self.folder = arguments, folder
        texts = [gzip.decompress(path.read_bytes()).decode().split("\n") for path in arguments.texts]
        self.pairs = distinct_pairs(list(zip(*texts, strict=True)))[arguments.skip :][: arguments.pairs]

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
    parser.add_argument("job", choices=["shortlist"])
    parser.add_argument("model", type=Path)
    parser.add_argument("texts", type=Path, nargs=2, help="gzipped and line-aligned")
    parser.add_argument("--pairs", type=int, default=5000)
    parser.add_argument("--skip", type=int, default=0, help="pairs to pass over first")
    parser.add_argument("--palama", type=Path, default=Path("target/release/palama"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        getattr(Bench(arguments, Path(folder)), arguments.job)()


if __name__ == "__main__":
    main()
