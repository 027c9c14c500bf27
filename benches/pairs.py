"""Make a folder of benchmark pairs: vectors, and disjoint training, development and test dictionaries.

OUT/pairs.json lists them as {name, language, source, target, train, seed1k, dev, test}, with paths relative
to OUT. `language` is the side that is not English. Fit on `dev`; `test` only scores.

The seven pairs of the benchmark data keep their test words. Their development words are taken out of `train`
and `seed1k`, and the dictionaries as given are `full_train` and `full_seed1k`. The other pairs are English
against spaCy's vectors, and each is made if its model and its dictionary are found:

    micromamba create -p MODELS -c conda-forge --no-deps spacy-model-{de,pt,el,ja,pl,lt,nl}_core_news_md
    apt-get install dict-freedict-eng-{ell,jpn,pol,lit,nld}

`backwards-en-fi` stands in for a prefixing language: it is web-en-fi with every word written backwards. If
en_core_web_lg 3.5 and de_core_news_lg are there too, `vectors/large.*` get their first 120,000 words.
"""

import argparse
import gzip
import json
import random
import re
import shutil
import string
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgpack
import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Dictionary = dict[str, list[str]]
Pair = dict[str, str]

TEST_WORDS, DEV_WORDS, TRAIN_WORDS, SEED_WORDS = 2_000, 3_000, 5_000, 1_000
# The largest shares of a small dictionary that go to testing, and then to development.
TEST_SHARE, DEV_SHARE = 0.25, 0.4

# Name, language, source vectors, target vectors.
GIVEN = [
    ("web-en-fr", "fr", "web.en", "web.fr"),
    ("web-en-fi", "fi", "web.en", "web.fi"),
    ("news-w2v-en-si", "si", "news-w2v.en", "news-w2v.si"),
    ("news-ft-en-si", "si", "news-ft.en", "news-ft.si"),
    ("wiki50-es-en", "es", "wiki50-es-en.es", "wiki50-es-en.en"),
    ("wiki50-it-en", "it", "wiki50-it-en.it", "wiki50-it-en.en"),
    ("wiki50-zh-en", "zh", "wiki50-zh-en.zh", "wiki50-zh-en.en"),
]
# spaCy's languages, with FreeDict's code where the benchmark data has no dictionary.
SPACY = {"de": None, "pt": None, "el": "ell", "ja": "jpn", "pl": "pol", "lt": "lit", "nl": "nld"}
LARGE = {"en": "en_core_web_lg", "de": "de_core_news_lg"}
LARGE_WORDS = 120_000


@dataclass
class Stores:
    """Moves vectors in and out of palama's stores."""

    palama: Path

    def convert(self, source: Path, output: Path) -> None:
        subprocess.run([self.palama, "convert", "--quiet", source, output], check=True)

    def read(self, path: Path) -> tuple[list[str], Matrix]:
        with tempfile.TemporaryDirectory() as folder:
            self.convert(path, matrix := Path(folder, "vectors.npy"))
            return matrix.with_suffix(".vocab").read_text().split("\n")[:-1], np.load(matrix)

    def write(self, path: Path, words: list[str], vectors: Matrix) -> None:
        with tempfile.TemporaryDirectory() as folder:
            np.save(matrix := Path(folder, "vectors.npy"), vectors.astype(np.float32))
            matrix.with_suffix(".vocab").write_text("".join(f"{word}\n" for word in words))
            self.convert(matrix, path)


def spacy_key(word: str) -> int:
    """The key under which spaCy stores a word: MurmurHash64A with seed 1."""
    data, factor, mask = word.encode(errors="surrogatepass"), 0xC6A4A7935BD1E995, 2**64 - 1
    whole, key = len(data) & ~7, 1 ^ (len(data) * factor & mask)
    for at in range(0, whole, 8):
        block = int.from_bytes(data[at : at + 8], "little") * factor & mask
        key = (key ^ ((block ^ block >> 47) * factor & mask)) * factor & mask
    if whole < len(data):
        key = (key ^ int.from_bytes(data[whole:], "little")) * factor & mask
    key = (key ^ key >> 47) * factor & mask
    return key ^ key >> 47


def read_spacy(vocab: Path) -> tuple[list[str], Matrix]:
    """A pruned table's rows, most frequent first. A row's first key is its own word; the rest borrow it."""
    owners: dict[int, int] = {}
    for key, row in msgpack.unpackb((vocab / "key2row").read_bytes(), strict_map_key=False).items():
        owners.setdefault(row, key)
    spelt = {spacy_key(word): word for word in json.loads((vocab / "strings.json").read_text())}
    rows = [row for row, key in sorted(owners.items()) if re.fullmatch(r"\S+", spelt.get(key, ""))]
    return [spelt[owners[row]] for row in rows], np.load(vocab / "vectors")[rows]


def read_pairs(path: Path) -> Iterator[tuple[str, str]]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    for line in data.decode().split("\n"):
        if len(cells := line.split("\t")) >= 2:
            yield cells[0], cells[1]


def read_dictionary(path: Path) -> Dictionary:
    dictionary: Dictionary = {}
    for word, translation in read_pairs(path):
        dictionary.setdefault(word, []).append(translation)
    return dictionary


def write_dictionary(path: Path, dictionary: Dictionary) -> None:
    path.write_text("".join(f"{word}\t{other}\n" for word, others in dictionary.items() for other in others))


def read_freedict(index: Path) -> Iterator[tuple[str, str]]:
    """The translations in a dictd file: each entry's first line after its head, and its numbered senses."""
    digits = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    text = gzip.decompress(index.with_suffix(".dict.dz").read_bytes())
    for line in index.read_text().splitlines():
        start, size = (
            sum(digits.index(digit) << 6 * place for place, digit in enumerate(reversed(number)))
            for number in line.split("\t")[1:3]
        )
        head, *body = re.split("\n+", text[start : start + size].decode())
        word = re.split(" [/<]", head)[0]
        for at, sense in enumerate(body):
            if at == 0 or re.match(r"\s*(\d+|[IVX]+)\.", sense):
                sense = re.sub(r"\([^)]*\)|<[^>]*>|\[[^]]*]|\b(\d+|[IVX]+)\.", "", sense)
                yield from ((word, other.strip()) for other in re.split("[,;]", sense))


def covered(pairs: Iterable[tuple[str, str]], source: list[str], target: list[str]) -> Dictionary:
    """The entries with a vector on both sides and no translation spelt the same, most frequent first."""
    forms: Dictionary = {}
    for word in target:
        forms.setdefault(word.lower(), []).append(word)
    listed: Dictionary = {}
    for word, translation in pairs:
        listed.setdefault(word.lower(), []).append(translation.lower())
    dictionary: Dictionary = {}
    for word in source:
        # Only the most frequent casing of a word is used, so that no word is in two dictionaries.
        translations = dict.fromkeys(listed.pop(word.lower(), []))
        found = [form for translation in translations for form in forms.get(translation, [])]
        if found and word.lower() not in translations:
            dictionary[word] = found
    return dictionary


def draw(dictionary: Dictionary, most: int, share: float, seed: str) -> Dictionary:
    chosen = set(random.Random(seed).sample(list(dictionary), min(most, int(share * len(dictionary)))))
    return {word: others for word, others in dictionary.items() if word in chosen}


def without(dictionary: Dictionary, taken: Iterable[str]) -> Dictionary:
    lower = {word.lower() for word in taken}
    return {word: others for word, others in dictionary.items() if word.lower() not in lower}


def first(dictionary: Dictionary, count: int) -> Dictionary:
    return dict(list(dictionary.items())[:count])


def described(name: str, language: str, source: str, target: str) -> Pair:
    parts = {part: f"dictionaries/{name}.{part}.tsv" for part in ("train", "seed1k", "dev", "test")}
    sides = {"source": f"vectors/{source}.plm", "target": f"vectors/{target}.plm"}
    return {"name": name, "language": language} | sides | parts


def write_parts(out: Path, pair: Pair, train: Dictionary, dev: Dictionary) -> None:
    train = first(without(train, dev), TRAIN_WORDS)
    for part, dictionary in (("train", train), ("seed1k", first(train, SEED_WORDS)), ("dev", dev)):
        write_dictionary(out / pair[part], dictionary)


def given_pair(data: Path, out: Path, stores: Stores, pair: Pair) -> Pair:
    name = pair["name"]
    for store in (out / pair["source"], out / pair["target"]):
        stores.convert(data / "vectors" / store.with_suffix(".vec.gz").name, store)
    for part in ("train", "seed1k"):
        if (given := data / pair[part]).exists():
            pair[f"full_{part}"] = f"dictionaries/{name}.full_{part}.tsv"
            shutil.copyfile(given, out / pair[f"full_{part}"])
    shutil.copyfile(data / pair["test"], out / pair["test"])
    train = pool = read_dictionary(data / pair["train"])
    if (full := data / f"dictionaries/full/en-{pair['language']}.tsv.gz").exists():
        pool = covered(read_pairs(full), *(stores.read(out / pair[side])[0] for side in ("source", "target")))
    pool = without(pool, read_dictionary(data / pair["test"]))
    write_parts(out, pair, train, draw(pool, DEV_WORDS, DEV_SHARE, name))
    return pair


def spacy_pair(out: Path, stores: Stores, pair: Pair, vocab: Path, gold: Iterable[tuple[str, str]]) -> Pair:
    words, vectors = read_spacy(vocab)
    stores.write(out / pair["target"], words, vectors)
    pool = covered(gold, stores.read(out / pair["source"])[0], words)
    test = draw(pool, TEST_WORDS, TEST_SHARE, f"{pair['name']} test")
    write_dictionary(out / pair["test"], test)
    pool = without(pool, test)
    write_parts(out, pair, pool, draw(pool, DEV_WORDS, DEV_SHARE, pair["name"]))
    return pair


def backwards_pair(out: Path, stores: Stores, forwards: Pair) -> Pair:
    pair = described("backwards-en-fi", "fi", "backwards.en", "backwards.fi")
    for side in ("source", "target"):
        words, vectors = stores.read(out / forwards[side])
        stores.write(out / pair[side], [word[::-1] for word in words], vectors)
    for part in ("train", "seed1k", "dev", "test"):
        rows = (f"{word[::-1]}\t{other[::-1]}\n" for word, other in read_pairs(out / forwards[part]))
        (out / pair[part]).write_text("".join(rows))
    return pair


def main(data: Path, out: Path, stores: Stores, models: Path | None, freedict: Path) -> None:
    for folder in ("vectors", "dictionaries"):
        (out / folder).mkdir(parents=True, exist_ok=True)
    pairs = {row[0]: given_pair(data, out, stores, described(*row)) for row in GIVEN}
    for language, code in SPACY.items():
        vocab = next(models.rglob(f"{language}_core_news_md-*/vocab"), None) if models else None
        gold = data / f"dictionaries/full/en-{language}.tsv.gz"
        gold = freedict / f"freedict-eng-{code}.index" if code else gold
        if vocab is None or not gold.exists():
            print(f"left out {language}: it needs {language}_core_news_md under --models, and {gold}")
            continue
        pair = described(f"web-en-{language}", language, "web.en", f"web.{language}")
        entries = read_freedict(gold) if code else read_pairs(gold)
        pairs[pair["name"]] = spacy_pair(out, stores, pair, vocab, entries)
    for language, model in LARGE.items():
        for vocab in models.rglob(f"{model}-*/vocab") if models else ():
            words, vectors = read_spacy(vocab)
            stores.write(out / f"vectors/large.{language}.plm", words[:LARGE_WORDS], vectors[:LARGE_WORDS])
    made = [*pairs.values(), backwards_pair(out, stores, pairs["web-en-fi"])]
    (out / "pairs.json").write_text(json.dumps(made, indent=2) + "\n")
    for pair in made:
        sizes = (f"{part} {len(read_dictionary(out / pair[part])):5}" for part in ("train", "dev", "test"))
        print(f"{pair['name']:16}", *sizes, sep="  ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the benchmark data, with vectors/ and dictionaries/")
    parser.add_argument("out", type=Path, help="the folder to make")
    parser.add_argument("--models", type=Path, help="a folder in which spaCy's models are installed")
    parser.add_argument("--freedict", type=Path, default=Path("/usr/share/dictd"))
    parser.add_argument("--palama", type=Path, default=Path("target/release/palama"))
    options = parser.parse_args()
    main(options.data, options.out, Stores(options.palama), options.models, options.freedict)
