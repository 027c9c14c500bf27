"""A model of the bundled sample, in which some words are awkward for one format or another."""

import gzip
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
AWKWARD = [
    "</script>",
    "=1+1",
    "<img/src=x/onerror=alert(1)>",
    'a&b"<!--',
    "ශ්‍රී",
    "පාලම",
    "桥梁",
]


def palama(*arguments: str | Path) -> str:
    command = [
        os.environ.get("PALAMA", ROOT / "target/release/palama"),
        "--quiet",
        *arguments,
    ]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def sample_words(language: str) -> list[str]:
    return [line.split(" ")[0] for line in sample_lines(language)[1:]]


def sample_lines(language: str) -> list[str]:
    return gzip.decompress((ROOT / f"sample/{language}.vec.gz").read_bytes()).decode().split("\n")[:-1]


@pytest.fixture(scope="session")
def model(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("model")
    for language in ["en", "fr"]:
        lines = sample_lines(language)
        for row, word in enumerate(AWKWARD, 500):
            lines[row] = f"{word} {lines[row].split(' ', 1)[1]}"
        (folder / f"{language}.vec").write_text("\n".join(lines))
    languages = ["--source-language", "en", "--target-language", "fr"]
    palama(
        "align",
        folder / "en.vec",
        folder / "fr.vec",
        "-o",
        folder / "en-fr.plm",
        *languages,
    )
    return folder / "en-fr.plm"
