"""The figures of docs/encoder.md.

    cargo build --release --workspace --bin palama --example encode --example encoded
    python benches/encoder.py DATA PAIRS OUT speed [--words N] [--threads N]    # needs sentence-transformers
    python benches/encoder.py DATA PAIRS OUT pairs|cipher|infer

PAIRS comes from pairs.py. Each word is encoded once, and kept under OUT/encoder.
"""

import argparse
import json
import os
import random
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from encoded import LABSE, MINI, Encodings, encode, graph_words
from pairs import Matrix, Stores, read_dictionary, write_dictionary

ROOT = Path(__file__).resolve().parent.parent


def unit(vectors: Matrix) -> Matrix:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def timed(work: Callable[[], Any]) -> tuple[Any, float, float]:
    """The result, the seconds on the clock, and those of the processor."""
    started, used = time.perf_counter(), sum(os.times()[:4])
    return work(), time.perf_counter() - started, sum(os.times()[:4]) - used


@dataclass
class Bench:
    data: Path
    pairs: Path
    out: Path
    tools: Path

    def __post_init__(self) -> None:
        self.stores, self.encodings = Stores(self.tools / "palama"), Encodings(self.tools, self.out, LABSE)
        listed = json.loads((self.pairs / "pairs.json").read_text())
        self.listed = {
            pair["name"]: [self.pairs / pair[part] for part in ("source", "target", "test")]
            for pair in listed
            if "full_train" in pair
        }

    def json(self, *arguments: str | Path, program: str = "examples/encoded") -> Any:
        return json.loads(subprocess.check_output([self.tools / program, "-q", *arguments, "--json"]))

    def aligned(
        self, name: str, files: list[Path], *options: str | Path, program: str = "examples/encoded"
    ) -> Path:
        if not (model := self.out / f"{name}.plm").exists():
            self.json("align", *files[:2], *options, "-o", model, program=program)
        return model

    def accuracy(self, model: Path, test: Path) -> float:
        return 100 * float(self.json("evaluate", model, test)["p_at_1"])

    def alone(self, source: Path, target: Path, test: Path) -> float:
        """P@1 of the nearest word by cosine. Copies are passed over, since no test word is its own translation."""
        gold, known, targets = (
            read_dictionary(test),
            set(self.stores.read(source)[0]),
            self.stores.read(target)[0],
        )
        words = [word for word in gold if word in known]
        cosines = unit(self.encodings.vectors(words)) @ unit(self.encodings.vectors(targets)).T
        rows = (np.argpartition(-row, range(4))[:4] for row in cosines)
        best = (
            next(targets[at] for at in near if targets[at].lower() != word.lower())
            for word, near in zip(words, rows)
        )
        return 100 * float(np.mean([found in gold[word] for word, found in zip(words, best)]))

    def score_pairs(self) -> None:
        print("| Pair | palama | LaBSE | Both | Expected | MB without | MB with |")
        for name, files in self.listed.items():
            plain = self.aligned(f"{name} whole", files)
            both = self.aligned(f"{name} encoded", files, "--encoder", self.encodings.store(name, *files[:2]))
            expected = 100 * self.json("info", both)["verdict"]["expectation"]["overall"]
            figures = [
                self.accuracy(plain, files[2]),
                self.alone(*files),
                self.accuracy(both, files[2]),
                expected,
            ]
            figures += [model.stat().st_size / 1e6 for model in (plain, both)]
            print(f"| {name} |", " | ".join(f"{figure:.1f}" for figure in figures), "|", flush=True)

    def cipher(self) -> None:
        """Sinhala in Yi syllables, which LaBSE has never seen, and with its own letters shuffled."""
        source, target, test = self.listed["news-ft-en-si"]
        words, vectors = self.stores.read(target)
        letters = sorted(
            {letter for word in words for letter in word if letter.isalpha() and letter > "\u0d80"}
        )
        sinhala = {chr(code): chr(code - 0x0D80 + 0xA000) for code in range(0x0D80, 0x0E00)}
        shuffled = dict(zip(letters, random.Random(0).sample(letters, len(letters))))
        for name, key in (("unseen script", sinhala), ("shuffled letters", shuffled)):
            table, files = str.maketrans(key), [source, self.out / f"{name}.si.plm", self.out / f"{name}.tsv"]
            self.stores.write(files[1], [word.translate(table) for word in words], vectors)
            gold = read_dictionary(test)
            write_dictionary(
                files[2], {word: [other.translate(table) for other in gold[word]] for word in gold}
            )
            # A cipher hides the words that sound alike too, so both runs start from a dictionary.
            seeds = read_dictionary(test.with_name("news-ft-en-si.seed1k.tsv"))
            write_dictionary(
                known := self.out / "seeds.tsv",
                {word: [other.translate(table) for other in seeds[word]] for word in seeds},
            )
            plain = self.aligned(name, files, "--dictionary", known)
            both = self.aligned(
                f"{name} encoded", files, "--dictionary", known, "--encoder", LABSE, program="palama"
            )
            finding = self.json("info", both)["verdict"]["evidence"][-1]["description"]
            print(
                f"| {name} | {self.accuracy(plain, files[2]):.1f} | {self.accuracy(both, files[2]):.1f} | {finding} |"
            )

    def infer(self) -> None:
        graph = self.data / "tiad/graph"
        words = {word for language in ("en", "fr", "pt") for word in graph_words(graph, language)}
        vectors = self.encodings.store("tiad", words=sorted(words))
        print("| Pair | Precision | Recall | F1 | With LaBSE | Recall | F1 |")
        for source, target in (("en", "fr"), ("fr", "pt"), ("en", "pt")):
            gold = self.data / f"tiad/gold/freedict.{source}-{target}.tsv.gz"
            command = ("infer", graph, "--from", source, "--to", target, "--gold", gold)
            scores = (self.json(*command), self.json(*command, "--encoder", vectors))
            figures = (f"{score[name]:.3f}" for score in scores for name in ("precision", "recall", "f1"))
            print(f"| {source}-{target} |", " | ".join(figures), "|", flush=True)

    def speed(self, count: int, threads: int) -> None:
        """The times of both include loading the model, but not starting Python."""
        import torch
        from sentence_transformers import SentenceTransformer

        torch.set_num_threads(threads)
        words = [word for side in self.listed["news-ft-en-si"][:2] for word in self.stores.read(side)[0]]
        words = words[:: max(1, len(words) // count)]

        def by_peer(model: str) -> Any:
            return SentenceTransformer(f"sentence-transformers/{model}", device="cpu").encode(words)

        print("| Model | Words | Peer, s | CPU s | palama, s | CPU s | Mean cosine | Least |")
        for model in (LABSE, MINI):
            encode(self.tools, model, words[:1], threads)
            peer, own = (
                timed(partial(by_peer, model)),
                timed(partial(encode, self.tools, model, words, threads)),
            )
            cosines = (unit(peer[0]) * unit(own[0])).sum(axis=1)
            times = " | ".join(f"{seconds:.1f}" for seconds in (*peer[1:], *own[1:]))
            print(
                f"| {model} | {len(words)} | {times} | {cosines.mean():.4f} | {cosines.min():.4f} |",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for folder in ("data", "pairs", "out"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("figures", choices=("speed", "pairs", "cipher", "infer"))
    parser.add_argument("--tools", type=Path, default=ROOT / "target/release", help="where cargo builds")
    parser.add_argument("--words", type=int, default=50_000)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    (out := arguments.out / "encoder").mkdir(parents=True, exist_ok=True)
    bench = Bench(arguments.data, arguments.pairs, out, arguments.tools)
    if arguments.figures == "speed":
        bench.speed(arguments.words, arguments.threads)
    else:
        {"pairs": bench.score_pairs, "cipher": bench.cipher, "infer": bench.infer}[arguments.figures]()


if __name__ == "__main__":
    main()
