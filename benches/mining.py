"""Measures `palama mine`, and fits its judge, for docs/sentences.md.

    mining.py DATA WORK score [NAME...]   precision, recall and F1 on the sets whose names start so
    mining.py DATA WORK grow LINES...     time, memory and recall with so many lines a side
    mining.py DATA WORK fit               writes src/sentences/pairing/judge.json from the development sets

DATA holds `corpora`, `links` and `mining`. The sets, and the models that `train` and `align` make, are kept in WORK.
It needs GNU time.
"""

import argparse
import functools
import gzip
import random
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sentences import Pair, distinct_pairs, words

JUDGE = Path(__file__).parent.parent / "src/sentences/pairing/judge.json"
DECAY = 3e-4
MOST_SHARE = 0.8  # As in chances.rs.


@dataclass
class Texts:
    sides: list[list[str]]
    gold: set[tuple[int, int]]


@dataclass
class Case:
    make: Callable[[], Texts]
    model: str | None = None
    is_fitted: bool = True


def read(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().removesuffix("\n").split("\n")


def placed(pairs: list[Pair], orders: list[list[int]]) -> Texts:
    lines = {pair: line for line, pair in enumerate(orders[1])}
    gold = {(line, lines[pair]) for line, pair in enumerate(orders[0]) if pair in lines}
    return Texts([[pairs[pair][side] for pair in orders[side]] for side in range(2)], gold)


def mixed(pairs: list[Pair], paired: int, unpaired: tuple[int, int]) -> Texts:
    """Shuffled lines. Those without a translation come from the same passages as those with one."""
    count = paired + sum(unpaired)
    generator = random.Random(count)
    start = generator.randrange(len(pairs) - count + 1)
    order = generator.sample(range(start, start + count), count)
    orders = [order[: paired + unpaired[0]], order[:paired] + order[paired + unpaired[0] :]]
    return placed(pairs, [generator.sample(order, len(order)) for order in orders])


def in_order(pairs: list[Pair], stretch: int, missing: float = 0.0, is_shuffled: bool = False) -> Texts:
    """Stretches of lines in their own order, of which each text lacks some."""
    generator, orders = random.Random(stretch), []
    for _ in range(2):
        starts = [start for start in range(0, len(pairs), stretch) if generator.random() >= missing]
        starts = generator.sample(starts, len(starts)) if is_shuffled else starts
        orders.append([line for start in starts for line in range(start, min(start + stretch, len(pairs)))])
    return placed(pairs, orders)


def cleaned(pairs: list[Pair]) -> list[Pair]:
    """Lower-cased words, with no numbers or punctuation."""

    def clean(line: str) -> str:
        return " ".join(word for word in words(line) if not any(map(str.isdigit, word)))

    return distinct_pairs([(clean(source), clean(target)) for source, target in pairs])


def spliced(lines: list[str], count: int) -> list[str]:
    """New lines of 6 to 18 words, each made of two runs of words from anywhere in `lines`."""
    tokens, generator = " ".join(lines).split(), random.Random(count)

    def run() -> list[str]:
        start = generator.randrange(len(tokens))
        return tokens[start : start + generator.randint(3, 9)]

    return [" ".join(run() + run()) for _ in range(count)]


class Bench:
    def __init__(self, data: Path, work: Path, palama: Path) -> None:
        self.data, self.work, self.program = data, work, palama
        work.mkdir(exist_ok=True)

    def palama(self, *arguments: str | Path) -> str:
        return subprocess.run(
            [self.program, "-q", *arguments], check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def corpus(self, name: str, language: str) -> list[Pair]:
        sides = [read(self.data / f"corpora/{name}.{tag}.txt.gz") for tag in ["en", language]]
        return distinct_pairs(list(zip(*sides, strict=True)))

    def xlwa(self, language: str) -> list[Pair]:
        rows = [row.split("\t") for row in read(self.data / f"links/xlwa-en-{language}.train.tsv.gz")]
        return distinct_pairs([(row[0], row[1]) for row in rows])

    def belopsem(self, part: str) -> Texts:
        sides = [read(self.data / f"mining/belopsem.{part}.{tag}.txt.gz") for tag in ["oc", "es"]]
        rows = map(str.split, (self.data / f"mining/belopsem.{part}.gold.tsv").read_text().splitlines())
        return Texts(sides, {(int(source) - 1, int(target) - 1) for source, target in rows})

    def halves(self) -> Texts:
        english, french = (read(self.data / f"corpora/europarl.{tag}.txt.gz") for tag in ["en", "fr"])
        return Texts([english[:25000], french[25000:]], set())

    def haystack(self, lines: int) -> Texts:
        """FLoRes's pairs, scattered among lines that are spliced from the news and translate nothing."""
        pairs = cleaned(self.corpus("flores", "si"))
        count = lines - len(pairs)
        english, sinhala = (
            spliced(read(self.data / f"corpora/news.{tag}.txt.gz"), count) for tag in ["en", "si"]
        )
        texts = placed(
            pairs + list(zip(english, sinhala, strict=True)),
            [random.Random(side).sample(range(lines), lines) for side in range(2)],
        )
        known = {source for source, _ in pairs}
        return Texts(texts.sides, {pair for pair in texts.gold if texts.sides[0][pair[0]] in known})

    def model(self, name: str) -> Path:
        path = self.work / f"{name}.plm"
        if not path.exists():
            if name == "articles":
                sides = [read(self.data / f"corpora/articles.{tag}.txt.gz") for tag in ["en", "si"]]
            else:
                sides = (self.halves() if name == "halves" else self.belopsem("test")).sides
            spaces = [self.work / f"{name}.{side}.plm" for side in range(2)]
            for lines, space in zip(sides, spaces, strict=True):
                (self.work / "raw").write_text("\n".join(lines))
                self.palama("clean", self.work / "raw", "-o", self.work / "clean")
                self.palama("train", self.work / "clean", "-o", space)
            subprocess.run([self.program, "-q", "align", *spaces, "-o", path, "--keep-failed"], check=False)
        return path

    def cases(self) -> dict[str, Case]:
        @functools.cache
        def europarl() -> list[Pair]:
            return self.corpus("europarl", "fr")

        def flores() -> list[Pair]:
            return self.corpus("flores", "si")

        def news() -> list[Pair]:
            return self.corpus("parallel", "si")

        def bible(language: str) -> list[Pair]:
            return self.corpus("bible", language)

        def small(language: str, paired: int, unpaired: int) -> Case:
            return Case(lambda: mixed(self.xlwa(language), paired, (unpaired, unpaired)))

        def tiny(lines: int) -> Case:
            pairs = europarl if lines % 2 else lambda: self.xlwa("nl")
            return Case(lambda: mixed(pairs(), lines // 3, (lines, lines)), "halves" if lines % 2 else None)

        def among_news() -> Texts:
            """Known pairs among so few other lines that hardly any of those has kept its translation."""
            texts = mixed(cleaned(news()), 1150, (0, 0))
            for lines, tag in zip(texts.sides, ["en", "si"], strict=True):
                others = sorted(set(read(self.data / f"corpora/news.{tag}.txt.gz")) - set(lines))
                lines += random.Random(tag).sample(others, len(others) // 18)
            return texts

        return {
            "dev-belopsem": Case(lambda: self.belopsem("train")),
            "dev-europarl": Case(lambda: mixed(europarl(), 500, (4000, 4000))),
            "dev-europarl-model": Case(lambda: mixed(europarl(), 1500, (3000, 3000)), "halves"),
            "dev-europarl-clean": Case(lambda: mixed(cleaned(europarl()), 600, (2000, 12000)), "halves"),
            "dev-europarl-unrelated": Case(lambda: mixed(europarl(), 0, (4000, 4000)), "halves"),
            "dev-europarl-small": Case(lambda: mixed(europarl(), 100, (100, 100)), "halves"),
            **{f"dev-tiny-{lines}": tiny(lines) for lines in range(3, 19)},
            "dev-flores": Case(lambda: mixed(flores(), 1000, (1500, 1500)), "articles"),
            "dev-news": Case(lambda: mixed(cleaned(news()), 350, (350, 350)), "articles"),
            "dev-news-large": Case(among_news, "articles"),
            "dev-bible-sw": Case(lambda: mixed(bible("sw")[3700:], 1500, (1000, 1000))),
            "dev-bible-uk": Case(lambda: mixed(bible("uk")[3700:], 1000, (1400, 1400))),
            **{f"dev-xlwa-{tag}": small(tag, 400, 280) for tag in ["es", "et", "hu"]},
            **{f"dev-xlwa-{tag}": small(tag, 150, 400) for tag in ["nl", "ru"]},
            "belopsem": Case(lambda: self.belopsem("test"), None, False),
            "belopsem-model": Case(lambda: self.belopsem("test"), "belopsem", False),
            "bible-sw": Case(lambda: in_order(bible("sw"), 30), None, False),
            "bible-uk": Case(lambda: in_order(bible("uk"), 30), None, False),
            "bible-sw-pieces": Case(lambda: in_order(bible("sw"), 30, 0.3, True), None, False),
            "halves-model": Case(self.halves, "halves", False),
        }

    def mine(self, name: str, case: Case, *options: str) -> tuple[Texts, list[list[str]], np.ndarray]:
        """The texts, the rows that `mine` gives for them, and which of those are right."""
        texts, paths = case.make(), [self.work / f"{name}.{side}.txt" for side in range(2)]
        for lines, path in zip(texts.sides, paths, strict=True):
            path.write_text("".join(f"{line}\n" for line in lines))
        model = [self.model(case.model)] if case.model else []
        results, report = self.work / f"{name}.tsv", self.work / f"{name}.usage"
        timer: list[str | Path] = ["time", "-o", report, "-f", "%U %S %M"]
        command: list[str | Path] = [self.program, "-q", "mine", *model, *paths, *options, "-o", results]
        subprocess.run([*timer, *command, "--line-numbers", "--min-score", "0"], check=True)
        user, system, kilobytes = map(float, report.read_text().split())
        output = results.read_text()
        rows = [row.split("\t") for row in output.splitlines()]
        right = np.array([(int(row[1]) - 1, int(row[2]) - 1) in texts.gold for row in rows], dtype=bool)
        scores = np.array([float(row[0]) for row in rows])
        kept, gold = scores >= 0.5, max(len(texts.gold), 1)
        found, hits = kept.sum(), right[kept].sum()
        best = max(2 * np.cumsum(right) / (np.arange(len(rows)) + 1 + gold), default=0)
        print(
            f"{name:24} {found:5} pairs, {found - hits:4} false, {(1 - scores[kept]).sum():4.0f} expected;"
            f" P {hits / max(found, 1):6.1%} R {hits / gold:6.1%} F1 {2 * hits / (found + gold):6.1%};"
            f" best cut {best:6.1%}, proposed {right.sum() / gold:6.1%}; "
            f"{user + system:.1f} s of CPU, {kilobytes / 1024:.0f} MB",
            flush=True,
        )
        return texts, rows, right

    def score(self, names: list[str]) -> None:
        for name, case in self.cases().items():
            if name.startswith(tuple(names or [""])):
                self.mine(name, case)

    def grow(self, sizes: list[str]) -> None:
        for size in sizes:
            self.mine(f"lines-{size}", Case(functools.partial(self.haystack, int(size)), "articles"))

    def fit(self) -> None:
        examples = []
        for name, case in self.cases().items():
            if case.is_fitted:
                texts, rows, right = self.mine(name, case, "--features")
                share = min((right.sum() + 0.5) / (min(map(len, texts.sides)) + 1), MOST_SHARE)
                for row, label in zip(rows, right, strict=True):
                    features = dict(cell.split("=") for cell in row[3:])
                    # Small sets count for more than their size, as they stand for other languages.
                    examples.append(
                        [
                            label,
                            np.log(share / (1 - share)),
                            len(rows) ** -0.5,
                            *map(float, features.values()),
                        ]
                    )
        JUDGE.write_text(fitted(np.array(examples), list(features)))


def fitted(examples: np.ndarray, names: list[str]) -> str:
    """Logistic regression for the log-odds of a pair, less those of the text's share of translated lines.

    A hidden layer learns to tell the sets apart, and does worse on a language pair that was left out.
    """
    labels, offsets, features = examples[:, 0], examples[:, 1], examples[:, 3:]
    weights = examples[:, 2] / examples[:, 2].sum()
    mean, spread = features.mean(0), features.std(0) + 1e-3
    inputs = np.column_stack([(features - mean) / spread, np.ones_like(labels)])
    slopes = np.zeros(inputs.shape[1])
    for _ in range(30):
        chances = 1 / (1 + np.exp(-inputs @ slopes - offsets))
        gradient = inputs.T @ (weights * (chances - labels)) + DECAY * slopes
        curvature = inputs.T * (weights * chances * (1 - chances)) @ inputs + DECAY * np.eye(len(slopes))
        slopes -= 0.5 * np.linalg.solve(curvature, gradient)
    raw = slopes[:-1] / spread
    rows = ",\n".join(f'    "{name}": [{slope:.4f}]' for name, slope in zip(names, raw, strict=True))
    return f'{{\n  "bias": {slopes[-1] - mean @ raw:.4f},\n  "features": {{\n{rows}\n  }}\n}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("job", choices=["score", "grow", "fit"])
    parser.add_argument("names", nargs="*")
    parser.add_argument("--palama", type=Path, default=Path("target/release/palama"))
    arguments = parser.parse_args()
    bench = Bench(arguments.data, arguments.work, arguments.palama)
    if arguments.job == "fit":
        bench.fit()
    elif arguments.job == "grow":
        bench.grow(arguments.names)
    else:
        bench.score(arguments.names)


if __name__ == "__main__":
    main()
