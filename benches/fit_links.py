"""Fit the ranker's parameters for models that are learned from parallel text.

    apt-get install dict-freedict-eng-{ces,fin,fra,hun,ita,nld,pol,rus,spa,tur}
    cargo build --release --bin palama --example features
    python benches/fit_links.py DATA PAIRS OUT [--write] [--leave-out]

The texts are Europarl, FLORES, XL-WA and the system's message catalogues, and most words come from FreeDict,
which lists base forms. Neither the Bible nor any test word is read. Delete OUT/links after a change to the evidence.
"""

import argparse
import gettext
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import fit_ranker
from conditions import Dump, dump
from pairs import Dictionary, read_dictionary, read_freedict, read_pairs, write_dictionary
from runs import Run

from links import Pair, read_lines

CATALOGUES = {"cs": "ces", "fi": "fin", "it": "ita", "pl": "pol", "ru": "rus", "tr": "tur"}
XLWA = {"es": "spa", "hu": "hun", "nl": "nld", "ru": "rus"}
MOST_WORDS = 1200


@dataclass
class Text:
    name: str
    language: str
    pairs: list[Pair]
    gold: Iterable[Pair]
    vectors: tuple[Path, ...] = ()


def read_catalogues(folder: Path) -> list[Pair]:
    messages: dict[object, str] = {}
    for path in sorted(folder.glob("LC_MESSAGES/[!i]*.mo")):
        with path.open("rb") as file:
            try:
                messages |= vars(gettext.GNUTranslations(file))["_catalog"]
            except (ValueError, IndexError):
                continue
    texts = [(source, target) for source, target in messages.items() if isinstance(source, str)]
    plain = [
        [" ".join(re.sub(r"%\S+", "", text.split("\x04")[-1]).split()) for text in pair] for pair in texts
    ]
    return [(source, target) for source, target in plain if 2 < source.count(" ") < 60]


def backwards(pairs: Iterable[Pair]) -> list[Pair]:
    """The target language made into one that inflects the beginnings of its words."""
    return [(source, re.sub(r"\w+", lambda word: word[0][::-1], target)) for source, target in pairs]


def texts(data: Path, pairs: Path, freedict: Path, locales: Path) -> Iterator[Text]:
    def free(code: str) -> list[Pair]:
        return list(read_freedict(freedict / f"freedict-eng-{code}.index"))

    def corpus(name: str, language: str) -> list[Pair]:
        sides = [read_lines(data / f"corpora/{name}.{side}.txt.gz") for side in ("en", language)]
        return list(zip(*sides, strict=True))

    def development(pair: str) -> list[Pair]:
        return [
            entry
            for part in ("dev", "train")
            for entry in read_pairs(pairs / f"dictionaries/{pair}.{part}.tsv")
        ]

    def swapped(entries: list[Pair]) -> list[Pair]:
        return [(target, source) for source, target in entries]

    for language, code in CATALOGUES.items():
        messages, gold = read_catalogues(locales / language)[:14000], free(code)
        yield Text(f"messages {language}", language, messages, gold)
        if language in ("fi", "tr"):
            yield Text(f"messages {language} backwards", language, backwards(messages[::2]), backwards(gold))
    for language, code in XLWA.items():
        rows = [
            line.split("\t")
            for part in ("dev", "train")
            for line in read_lines(data / f"links/xlwa-en-{language}.{part}.tsv.gz")
        ]
        yield Text(f"xlwa {language}", language, [(row[0], row[1]) for row in rows], free(code))
    europarl, flores = corpus("europarl", "fr"), corpus("flores", "si")
    french, sinhala = development("web-en-fr"), development("news-ft-en-si")
    yield Text("europarl base forms", "fr", europarl[:6000], free("fra"))
    yield Text("europarl 60", "fr", europarl[6000:6060], french)
    yield Text("europarl 400", "fr", europarl[7000:7400], french)
    yield Text("europarl reversed", "fr", swapped(europarl[8000:12000]), swapped(french))
    yield Text("flores", "si", flores, sinhala)
    yield Text("flores 500 reversed", "si", swapped(flores[:500]), swapped(sinhala))
    full = read_dictionary(data / "dictionaries/full/en-fr.tsv.gz")
    yield Text(
        "europarl names",
        "fr",
        europarl[:2500],
        [(word, word) for word, listed in full.items() if listed == [word]],
    )
    for pair, language, lines in (("web", "fr", europarl[12000:15000]), ("news-ft", "si", flores[:3000])):
        vectors = tuple(pairs / f"vectors/{pair}.{side}.plm" for side in ("en", language))
        gold = list(read_pairs(pairs / f"dictionaries/{pair}-en-{language}.dev.tsv"))
        yield Text(f"{pair} vectors", language, lines, gold, vectors)


def covered(text: Text) -> Dictionary:
    """Words that occur twice or more, as does a translation. With vectors, any word."""
    counts = [
        Counter(
            word for pair in text.pairs for word in re.findall(r"[^\s.,;:!?()\"'«»]+", pair[side].lower())
        )
        for side in range(2)
    ]
    dictionary: Dictionary = {}
    for word, translation in text.gold:
        if text.vectors or min(counts[0][word.lower()], counts[1][translation.lower()]) >= 2:
            dictionary.setdefault(word, []).append(translation)
    return dict(random.Random(0).sample(list(dictionary.items()), min(len(dictionary), MOST_WORDS)))


def link_dumps(all_texts: Iterator[Text], folder: Path, tools: Path) -> Iterator[Dump]:
    folder.mkdir(parents=True, exist_ok=True)
    for text in all_texts:
        lines, words = folder / f"{text.name}.txt", folder / f"{text.name}.tsv"
        lines.write_text("".join(f"{source}\t{target}\n" for source, target in text.pairs))
        write_dictionary(words, covered(text))
        run = Run(text.name, text.name, text.language, lines, lines, words, words, None)
        command = ["learn", *map(str, text.vectors), "--parallel", str(lines)]
        if found := dump(run, command, words, folder / f"{text.name}.dev", tools):
            # A copy of the word is right only where the dictionary says so.
            yield replace(found, is_alike=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for folder in ("data", "pairs", "out"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("--freedict", type=Path, default=Path("/usr/share/dictd"))
    parser.add_argument("--locales", type=Path, default=Path("/usr/share/locale"))
    parser.add_argument("--tools", type=Path, default=fit_ranker.ROOT / "target/release")
    parser.add_argument("--write", action="store_true", help="replace src/rank/parameters/links.json")
    parser.add_argument("--leave-out", action="store_true", help="also fit without each language in turn")
    arguments = parser.parse_args()
    all_texts = texts(arguments.data, arguments.pairs, arguments.freedict, arguments.locales)
    dumps = list(link_dumps(all_texts, arguments.out / "links", arguments.tools))
    ranker = fit_ranker.fit(dumps)
    if arguments.write:
        fit_ranker.write("links", ranker.stored())
    fit_ranker.report(dumps, ranker, arguments.leave_out)


if __name__ == "__main__":
    main()
