"""Fit the ranker's parameters for models that are learned from documents.

    apt-get install libreoffice-help-{en-us,de}
    cargo build --release --bin palama --example features
    python benches/fit_documents.py DATA PAIRS OUT [--write] [--leave-out]

The texts are news, Europarl and LibreOffice's help pages, translated in part or not at all. Some are too
short for good vectors. The runs of fit_ranker.py join them, since they show spelling and inflection in many
more languages. Neither the Bible nor any test word is read. Delete OUT/documents after a change to `learn`.
"""

import argparse
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import fit_ranker
import numpy as np
from conditions import Dump, dump, vector_dumps
from pairs import Dictionary, read_dictionary, read_pairs, write_dictionary
from runs import Run

from links import Pair, read_lines

MOST_WORDS = 2500
# One word in this many is taken from each run on vectors.
VECTOR_STEP = 5
# The share of a dictionary's words that a run with `--dictionary` is given.
KNOWN_ONE_IN = 6
# A short text lacks the translations of many words, and confidence must allow for that. So these runs also count
# the words that cannot be right. Only the French dictionary lists enough inflected forms to tell which those are.
EVERY_WORD = {"short-fr", "given-fr"}


@dataclass
class Case:
    name: str
    language: str
    source: Path
    target: Path
    gold: Dictionary
    has_dictionary: bool = False
    source_vectors: Path | None = None


def third(name: str) -> int:
    return zlib.crc32(name.encode()) % 3


def help_pages(pages: Path, language: str, left_out: int, folder: Path) -> Path:
    """Two thirds of one language's pages."""
    if not folder.exists():
        folder.mkdir()
        for page in (pages / language).rglob("*.html"):
            if third(name := str(page.relative_to(pages / language))) != left_out:
                (folder / name.replace("/", "-")).write_bytes(page.read_bytes())
    return folder


def cases(data: Path, pages: Path, folder: Path) -> Iterator[Case]:
    tested = {word for path in data.glob("dictionaries/*-en-*.test.tsv") for word in read_dictionary(path)}

    def gold(pairs: Iterable[Pair], language: str) -> Dictionary:
        own_tests = list(data.glob(f"dictionaries/*-en-{language}.test.tsv"))
        hidden = {word for path in own_tests for word in read_dictionary(path)} if own_tests else tested
        dictionary: Dictionary = {}
        for word, translation in pairs:
            if word not in hidden and " " not in word + translation:
                dictionary.setdefault(word, []).append(translation)
        return {word: listed for word, listed in dictionary.items() if word not in listed}

    def part(corpus: str, language: str, start: int, end: int) -> Path:
        path = folder / f"{corpus}.{language}.{start}-{end}.txt"
        path.write_text("\n".join(read_lines(data / f"corpora/{corpus}.{language}.txt.gz")[start:end]) + "\n")
        return path

    europarl, flores = partial(part, "europarl"), partial(part, "flores")

    french, sinhala, german = (
        gold(read_pairs(data / f"dictionaries/full/en-{language}.tsv.gz"), language)
        for language in ("fr", "si", "de")
    )
    for name in ("articles", "news"):
        yield Case(
            name, "si", data / f"corpora/{name}.en.txt.gz", data / f"corpora/{name}.si.txt.gz", sinhala
        )
    yield Case("halves", "fr", europarl("en", 0, 25000), europarl("fr", 25000, 50000), french)
    yield Case("overlap", "fr", europarl("en", 0, 12000), europarl("fr", 9000, 21000), french)
    yield Case("known", "fr", europarl("en", 22000, 34000), europarl("fr", 38000, 50000), french, True)
    web = data / "vectors/web.en.vec.gz"
    yield Case("short-fr", "fr", europarl("en", 30000, 33000), europarl("fr", 31500, 34500), french)
    yield Case("short-si", "si", flores("en", 0, 5000), flores("si", 2500, 7500), sinhala)
    yield Case(
        "given-fr", "fr", europarl("en", 40000, 41500), europarl("fr", 40000, 41500), french, False, web
    )
    yield Case("given-si", "si", flores("en", 4500, 8500), flores("si", 4500, 8500), sinhala, False, web)
    english = help_pages(pages, "en-US", 0, folder / "help.en")
    yield Case("help-de", "de", english, help_pages(pages, "de", 1, folder / "help.de"), german)


def document_dumps(all_cases: Iterator[Case], folder: Path, tools: Path) -> Iterator[Dump]:
    for case in all_cases:
        words, known = folder / f"{case.name}.tsv", folder / f"{case.name}.known.tsv"
        command, asked = ["learn", str(case.source), str(case.target)], case.gold
        if case.source_vectors:
            command = ["learn", str(case.source_vectors), str(case.target), "--source", str(case.source)]
        if case.has_dictionary:
            given = {word: case.gold[word] for word in list(case.gold)[:12000:KNOWN_ONE_IN]}
            write_dictionary(known, given)
            command += ["--dictionary", str(known)]
            asked = {word: listed for word, listed in case.gold.items() if word not in given}
        write_dictionary(words, asked)
        run = Run(case.name, case.name, case.language, case.source, case.target, words, words)
        # A dictionary that is read backwards lacks many right answers, so it counts for less.
        for direction, most in (("forward", MOST_WORDS), ("reverse", MOST_WORDS // 3)):
            path = folder / f"{case.name}.{direction}"
            choice = "every" if direction == "forward" and case.name in EVERY_WORD else direction
            if found := dump(run, command, words, path, tools, choice, str(most)):
                yield replace(found, name=f"{case.name} {direction}", language=f"{case.language} documents")


def without_text(of_vectors: Dump) -> Dump:
    """The words as if no text held them."""
    flags = ["contexts.unseen", "links.own_unseen", "links.has_vectors"]
    ones = np.repeat(of_vectors.offered[..., None], len(flags), axis=2).astype(np.float32)
    return replace(
        of_vectors, names=[*of_vectors.names, *flags], features=np.concatenate([of_vectors.features, ones], 2)
    )


def fit(documents: list[Dump], vectors: list[Dump]) -> fit_ranker.Ranker:
    names = sorted(
        {name for one in documents for name in one.names} - fit_ranker.UNSCALED - fit_ranker.OF_THE_MODEL
    )
    score = fit_ranker.fit_score(documents * 2 + vectors, names, units=32)
    forward = [one for one in documents if one.name.endswith("forward")]
    return fit_ranker.fit_confidence(forward * 4 + vectors, score, names + sorted(fit_ranker.OF_THE_MODEL))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("data", "pairs", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--pages", type=Path, default=Path("/usr/share/libreoffice/help"))
    parser.add_argument("--tools", type=Path, default=fit_ranker.ROOT / "target/release")
    parser.add_argument("--write", action="store_true", help="replace src/rank/parameters/documents.json")
    parser.add_argument("--leave-out", action="store_true", help="also fit without each language in turn")
    arguments = parser.parse_args()
    (folder := arguments.out / "documents").mkdir(parents=True, exist_ok=True)
    all_cases = cases(arguments.data, arguments.pages, folder)
    documents = list(document_dumps(all_cases, folder, arguments.tools))
    of_vectors = vector_dumps(arguments.data, arguments.pairs, arguments.out, arguments.tools)
    vectors = [without_text(one.every(VECTOR_STEP)) for one in of_vectors]
    ranker = fit(documents, vectors)
    if arguments.write:
        fit_ranker.write("documents", ranker.stored())
    print(
        "| Run | P@1 | Confidence | Gap |"
        + " P@1, language left out | Confidence | Gap |" * arguments.leave_out
    )
    for language in dict.fromkeys(one.language for one in documents):
        rankers = [ranker]
        if arguments.leave_out:
            others = [
                [one for one in part if one.language[:2] != language[:2]] for part in (documents, vectors)
            ]
            rankers.append(fit(others[0], others[1]))
        for one in (one for one in documents if one.language == language):
            print(
                f"| {one.name} | "
                + " | ".join(f"{figure:.1f}" for own in rankers for figure in own.judge(one))
                + " |"
            )


if __name__ == "__main__":
    main()
