"""Usage: translate.py MODEL WORD... Prints each word's best translation."""

import sys

import palama

path, *words = sys.argv[1:]
for word, matches in zip(words, palama.Alignment.open(path).translate(words), strict=True):
    for match in matches:
        print(f"{word}\t{match.word}\t{match.score:.4f}")
