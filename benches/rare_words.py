"""Time a large model's translations through its index and without it, and count those that are the same.

The words are a random sample of the whole vocabulary. The exact answers come from a copy of the model in
which the index and the stored table are hidden.
"""

import argparse
import random
import shutil
import struct
import subprocess
import tempfile
from ctypes import byref, c_size_t, c_void_p
from functools import partial
from pathlib import Path

import numpy as np
import xxhash
from native import MATCH, Palama, address, seconds

HEADER, ENTRY, SINGLE_WORDS = 32, 64, 500


def hide_index(model: Path) -> None:
    """Renames the sections; `docs/store-format.md` has the layout."""
    with model.open("r+b") as file:
        sections = struct.unpack_from("<I", file.read(HEADER), 20)[0]
        file.seek(16)
        head = file.read(HEADER - 16 + ENTRY * sections)
        head = head.replace(b".candidates", b".CANDIDATES").replace(b".translations", b".TRANSLATIONS")
        file.seek(8)
        file.write(struct.pack("<Q", xxhash.xxh3_64_intdigest(head)) + head)


def export(palama: Path, model: Path, output: Path, *options: str | Path) -> dict[str, str]:
    subprocess.run([palama, "export", model, "-o", output, "--quiet", *options], check=True)
    rows = [line.split("\t") for line in output.read_text().split("\n") if line]
    return {row[0]: row[1] for row in rows}


def one_word(palama: Palama, model: Path, words: list[str]) -> float:
    """The median time of a call, once the model's pages are mapped."""
    handle: c_void_p = palama.create("alignment_open", bytes(model), 1)
    matches, found = np.empty(1, MATCH), c_size_t()

    def translate(word: bytes) -> None:
        sizes = c_size_t(len(word)), c_size_t(1)
        palama.call("translate", handle, word, *sizes, None, None, address(matches), byref(found))

    return float(np.median([seconds(partial(translate, word.encode())) for word in words]))


def main(release: Path, model: Path, count: int, folder: Path) -> None:
    command, exact, output, listed = (
        release / "palama",
        *(folder / name for name in ["a.plm", "a.tsv", "a.txt"]),
    )
    found: dict[str, str] = {}
    took = seconds(lambda: found.update(export(command, model, output)))
    print(f"a whole export: {len(found)} words in {took:.1f} s", flush=True)

    words = random.Random(1).sample(list(found), count)
    listed.write_text("\n".join(words))
    hide_index(shutil.copyfile(model, exact))
    wanted = export(command, exact, output, "--words", listed)
    print(f"the same first translation: {np.mean([found[word] == wanted[word] for word in wanted]):.2%}")
    for name, path in [("indexed", model), ("exact", exact)]:
        took = one_word(Palama(release / "libpalama.so"), path, words[:SINGLE_WORDS])
        print(f"one word, {name}: {1e3 * took:.2f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="the folder of the release binary and libpalama.so")
    parser.add_argument("model", type=Path, help="a model with at least 80,000 target words")
    parser.add_argument("--words", type=int, default=10_000, help="the size of the sample")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.release, arguments.model, arguments.words, Path(scratch))
