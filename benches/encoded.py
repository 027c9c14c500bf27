"""An encoder's vectors for the benchmarks. Each word is encoded once, since that takes most of the time."""

import gzip
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pairs import Matrix, Stores

LABSE, MINI = "LaBSE", "paraphrase-multilingual-MiniLM-L12-v2"


def encode(tools: Path, model: str, words: list[str], threads: int) -> Matrix:
    text = "".join(f"{word}\n" for word in words).encode()
    values = subprocess.check_output([tools / "examples/encode", model, str(threads)], input=text)
    return np.frombuffer(values, np.float32).reshape(len(words), -1)


def graph_words(graph: Path, language: str) -> dict[str, set[str]]:
    """The words that `infer` encodes of one language, each with its parts of speech."""
    classes: dict[str, set[str]] = {}
    for path in graph.iterdir():
        if language in (pair := path.name.split(".")[0].split("-")):
            for row in (
                line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines()
            ):
                if row[2] != "properNoun":
                    classes.setdefault(row[pair.index(language)], set()).add(row[2])
    return classes


@dataclass
class Encodings:
    tools: Path
    folder: Path
    model: str

    def vectors(self, words: list[str]) -> Matrix:
        kept: dict[str, Matrix] = {}
        self.folder.mkdir(parents=True, exist_ok=True)
        for part in (parts := sorted(self.folder.glob(f"{self.model}.*.npy"))):
            listed = part.with_suffix(".txt").read_bytes().decode().split("\n")
            kept.update(zip(listed, np.asarray(np.load(part, mmap_mode="r"))))
        if fresh := [word for word in dict.fromkeys(words) if word not in kept]:
            vectors = encode(self.tools, self.model, fresh, os.cpu_count() or 1).astype(np.float16)
            (path := self.folder / f"{self.model}.{len(parts)}.txt").write_text("\n".join(fresh))
            np.save(path.with_suffix(".npy"), vectors)
            kept.update(zip(fresh, vectors))
        return np.array([kept[word] for word in words]).astype(np.float32)

    def store(self, name: str, *spaces: Path, words: list[str] | None = None) -> Path:
        """A store of these words and those of the spaces, for the examples `encoded` and `features`."""
        if not (path := self.folder / f"{self.model}-{name}.plm").exists():
            stores = Stores(self.tools / "palama")
            listed = sorted({*(words or []), *(word for space in spaces for word in stores.read(space)[0])})
            stores.write(path, listed, self.vectors(listed))
        return path
