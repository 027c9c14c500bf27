"""Glossaries, read by the libraries that translators' tools are built on."""

import os
from pathlib import Path

import openpyxl
import pytest
from conftest import AWKWARD, palama
from lxml import etree
from openpyxl.utils.escape import unescape
from translate.convert.tbx2po import tbx2po
from translate.storage import tbx, tmx

EVERYTHING = ["--forms", "--names", "--function-words", "--sort", "frequency"]
TEXTS = [*AWKWARD, "_x000D_", "-ing", "@a", "007", "1/2", "TRUE", "]]>", "&amp;"]


def pairs_of(source: Path) -> list[list[str]]:
    lines = palama("export", source, "-o", "/dev/stdout").splitlines()
    return [line.split("\t")[:2] for line in lines if not line.startswith("source\ttarget\t")]


@pytest.fixture
def dictionary(tmp_path: Path) -> Path:
    header = "source\ttarget\tscore\tpos\tsource example\ttarget example\tforms\tcount\tnote\n"
    rows = [f"{text}\t{text}\t0.5\tnoun\t{text}\t{text} \a\t{text}s\t3\t{text}\n" for text in TEXTS]
    (tmp_path / "dictionary.tsv").write_text(header + "".join(rows))
    return tmp_path / "dictionary.tsv"


def test_translate_toolkit_reads_every_pair(model: Path, dictionary: Path, tmp_path: Path) -> None:
    for source, options in [(model, EVERYTHING), (dictionary, [])]:
        expected = pairs_of(source)
        assert set(AWKWARD) <= {word for word, _ in expected}
        for name in ["glossary.tbx", "memory.tmx"]:
            palama("export", source, "-o", tmp_path / name, *options)
        catalogue = tbx2po().convertfile(tbx.tbxfile.parsefile(str(tmp_path / "glossary.tbx")))
        for store in [catalogue, tmx.tmxfile.parsefile(str(tmp_path / "memory.tmx"))]:
            assert [[unit.source, unit.target] for unit in store.units if not unit.isheader()] == expected


def test_openpyxl_finds_text_and_its_edits_read_back(dictionary: Path, tmp_path: Path) -> None:
    path = tmp_path / "glossary.xlsx"
    palama("export", dictionary, "-o", path)
    workbook = openpyxl.load_workbook(path)
    sheet = workbook["Glossary"]
    assert not any(cell.data_type == "f" for row in sheet.iter_rows() for cell in row)
    rows = list(sheet.iter_rows(min_row=2, values_only=True))
    assert [(row[0], row[1], row[4]) for row in rows] == [(text, text, 0.5) for text in TEXTS]
    assert unescape(rows[0][7]) == f"{TEXTS[0]} \a"

    sheet["C2"], sheet["C3"], sheet["D4"] = "no", "Yes", "mended"
    sheet.insert_rows(1, 2)
    sheet["A1"] = "Checked in March"
    workbook.create_sheet("About", 0).append(["Checked by", "Ana"])
    workbook.save(path)
    accepted = palama("export", path, "-o", "/dev/stdout", "--min-confidence", "1").splitlines()[1:]
    assert [line.split("\t")[:2] for line in accepted] == [[TEXTS[1]] * 2, [TEXTS[2], "mended"]]


@pytest.mark.skipif("LIFT_SCHEMA" not in os.environ, reason="LIFT_SCHEMA does not name lift-0.13.rng")
def test_lift_is_valid(model: Path, dictionary: Path, tmp_path: Path) -> None:
    schema = etree.RelaxNG(file=os.environ["LIFT_SCHEMA"])
    for source in [model, dictionary]:
        palama("export", source, "-o", tmp_path / "a.lift", "-k", "3")
        document = etree.parse(tmp_path / "a.lift")
        schema.assertValid(document)
    assert document.xpath("//gloss/text/text()") == TEXTS
