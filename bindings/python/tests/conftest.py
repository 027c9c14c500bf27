"""Two made-up languages, as vectors and as text."""

import random
from pathlib import Path

import numpy as np
import pytest

import palama

WORDS = 300


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def vectors() -> np.ndarray:
    return np.random.default_rng(0).standard_normal((WORDS, 16), dtype=np.float32)


@pytest.fixture
def spaces(vectors: np.ndarray) -> list[palama.Space]:
    """Three languages with the same vectors."""
    return [palama.Space([f"{stem}{row}" for row in range(WORDS)], vectors) for stem in ("word", "𠮷", "mot")]


@pytest.fixture
def model(spaces: list[palama.Space]) -> palama.Alignment:
    seeds = [(f"word{row}", f"𠮷{row}") for row in range(40)]
    return palama.align(spaces[0], spaces[1], dictionary=seeds, method="procrustes")


@pytest.fixture(scope="session")
def sentences() -> tuple[list[str], list[str]]:
    """Each translation has its sentence's words in other letters, and in reverse order."""
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghijklm", k=5)) for _ in range(80)]
    source = [" ".join(draw.sample(words, draw.randint(4, 10))) for _ in range(400)]
    shifted = str.maketrans("abcdefghijklm", "nopqrstuvwxyz")
    return source, [" ".join(reversed(line.translate(shifted).split())) for line in source]
