"""Scores translation through a shared language: accuracy, and whether the confidence is as often right as it says.

Usage: pivot.py PALAMA FIRST.plm SECOND.plm GOLD.tsv.gz

A word counts if the first model has it and the second has one of its gold translations, whatever their case.
"""

import gzip
import subprocess
import sys
from collections import defaultdict

BANDS = 5


def main(palama: str, first: str, second: str, gold_file: str) -> None:
    def best(*options: str) -> dict[str, tuple[str, float]]:
        command = [palama, "--quiet", "export", first, "--through", second, "-o", "-", *options]
        lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
        rows = (line.lower().split("\t") for line in reversed(lines))
        return {word: (translation, float(score)) for word, translation, score in rows}

    gold = defaultdict(set)
    with gzip.open(gold_file, "rt") as file:
        for line in file:
            word, translation, *_ = line.lower().rstrip("\n").split("\t")
            gold[word].add(translation)
    found, targets = best(), best("--reverse").keys()
    scored = [
        (score, answer in gold[word]) for word, (answer, score) in found.items() if targets & gold[word]
    ]
    groups = {"all": scored}
    for band in range(BANDS):
        name = f"{band / BANDS:.1f} to {(band + 1) / BANDS:.1f}"
        groups[name] = [result for result in scored if int(result[0] * BANDS) == band]
    print("confidence\twords\tmean confidence\tright")
    for name, results in groups.items():
        means = [f"{100 * sum(column) / len(results):.1f}%" for column in zip(*results)]
        print(name, len(results), *means, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
