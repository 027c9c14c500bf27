"""Exports, read by the programs that they are for."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import pytest
import sentencepiece
import yaml  # type: ignore[import-untyped]
from conftest import AWKWARD, palama, sample_words
from ctranslate2.specs import TransformerSpec, model_spec

WIDTH = 16
SYMBOLS = ["an", "tion", "re", "es", "</script>"]


def train_pieces(folder: Path, **options: Any) -> sentencepiece.SentencePieceProcessor:
    lines = iter(sample_words("en") + sample_words("fr"))
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=lines,
        model_prefix=folder / "pieces",
        vocab_size=1200,
        minloglevel=2,
        **options,
    )
    return sentencepiece.SentencePieceProcessor(str(folder / "pieces.model"))


def make_translator(folder: Path, tokens: list[str]) -> None:
    """A one-layer Transformer with random weights."""
    spec = TransformerSpec.from_config(1, 2)
    generator = np.random.default_rng(0)

    def fill(layer: model_spec.LayerSpec, path: str, value: object) -> None:
        name = path.rsplit("/", 1)[-1]
        if value is not None or name not in ("weight", "gamma", "beta"):
            return
        fused = {"self_attention/linear_0": 3, "/attention/linear_1": 2}
        rows = WIDTH * next((factor for part, factor in fused.items() if part in path), 1)
        shape = (
            len(tokens) if "embeddings" in path or "projection" in path else rows,
            WIDTH,
        )
        setattr(
            layer,
            name,
            generator.normal(size=shape if name == "weight" else WIDTH).astype(np.float32),
        )

    model_spec.visit_spec(spec, fill)
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.validate()
    spec.optimize()
    spec.save(str(folder))


def test_ctranslate2_decodes_within_the_map(model: Path, tmp_path: Path) -> None:
    pieces = train_pieces(tmp_path)
    make_translator(tmp_path, [pieces.id_to_piece(number) for number in range(len(pieces))])
    files: list[str | Path] = []
    for side in ["source", "target"]:
        files += [
            f"--{side}-spm",
            tmp_path / "pieces.model",
            f"--{side}-vocabulary",
            tmp_path / "shared_vocabulary.json",
        ]
    palama(
        "export",
        model,
        "--format",
        "vmap",
        "-o",
        tmp_path / "vmap.txt",
        "-k",
        "2",
        "--always",
        "10",
        *files,
    )
    rules = dict(line.split("\t") for line in (tmp_path / "vmap.txt").read_text().splitlines())

    translator = ctranslate2.Translator(str(tmp_path))
    for sentence in ["the house", "Water and fire", "a small bridge"]:
        source = pieces.encode(sentence, out_type=str)
        allowed = {
            "<unk>",
            "<s>",
            "</s>",
            *" ".join(rules.get(key, "") for key in ["", *source]).split(),
        }
        for use_vmap in [True, False]:
            [result] = translator.translate_batch(
                [source],
                use_vmap=use_vmap,
                min_decoding_length=12,
                max_decoding_length=12,
                repetition_penalty=9,
            )
            assert len(set(result.hypotheses[0])) > 3
            assert (set(result.hypotheses[0]) <= allowed) == use_vmap


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"model_type": "bpe"},
        {"byte_fallback": True},
        {"treat_whitespace_as_suffix": True},
        {"user_defined_symbols": SYMBOLS},
        {"user_defined_symbols": SYMBOLS, "model_type": "bpe"},
    ],
)
def test_words_are_split_as_sentencepiece_splits_them(model: Path, tmp_path: Path, options: dict) -> None:
    pieces = train_pieces(tmp_path, **options)
    tokens = {pieces.id_to_piece(number): number for number in range(len(pieces))}
    (tmp_path / "vocab.yml").write_text(yaml.safe_dump(tokens, allow_unicode=True))
    files: list[str | Path] = ["--source-vocabulary", tmp_path / "vocab.yml"]
    files += [
        "--source-spm",
        tmp_path / "pieces.model",
        "--target-spm",
        tmp_path / "pieces.model",
    ]
    table = defaultdict(set)
    for line in palama(
        "export", model, "--format", "marian", "-o", "/dev/stdout", "--top", "1", *files
    ).splitlines():
        table[line.split(" ")[1]].add(line.split(" ")[0])
    assert set(table) == set(tokens)

    # With one word exported, its pieces lead to those of its translation, and other pieces to themselves.
    for word in sample_words("en")[7::400] + AWKWARD:
        (tmp_path / "word").write_text(word)
        translation = palama("translate", model, word).split("\t")[1]
        source, target = (set(pieces.encode(text, out_type=str)) for text in [word, translation])
        if source | target <= set(tokens):
            lines = palama(
                "export",
                model,
                "-f",
                "vmap",
                "-o",
                "/dev/stdout",
                "--words",
                tmp_path / "word",
                *files,
            )
            rules = dict(line.split("\t") for line in lines.splitlines())
            assert all(target <= set(rules[piece].split(" ")) for piece in source), word


def test_csv_readers_get_the_lexicon_back(model: Path, tmp_path: Path) -> None:
    expected = [line.split("\t")[:2] for line in palama("export", model, "-o", "/dev/stdout").splitlines()]
    assert set(AWKWARD) <= {source for source, _ in expected}

    palama("export", model, "-o", tmp_path / "lexicon.csv")
    with (tmp_path / "lexicon.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [[row["source"], row["target"]] for row in csv.DictReader(file)]
    assert not any(cell[0] in "=+-@" for row in rows for cell in row)
    assert rows == [
        [f"'{word}" if word.lstrip("'")[:1] in tuple("=+-@") else word for word in row] for row in expected
    ]
