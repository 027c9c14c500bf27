"""Options, results and errors. tests/bindings/cases.tsv compares the answers with the other interfaces'."""

import logging
import pickle
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from types import MappingProxyType
from typing import Any

import pytest

import palama
from palama import _options

Sentences = tuple[list[str], list[str]]


def test_a_result_says_whether_it_is_known_found_or_guessed(sentences: Sentences) -> None:
    Path("corpus.txt").write_text("\n".join(sentences[0]))
    space = palama.train("corpus.txt", dimension=16, epochs=2, sample=0, threads=1)
    first, last = space.words[0], space.words[-1]
    other = palama.Space([f"𠮷{row}" for row in range(len(space))], space.vectors)
    seeds = zip(space.words[:40], other.words[:40], strict=True)
    model = palama.align(space, other, dictionary=seeds, method="procrustes")
    origins = [found[0].origin for found in model.translate([first, last, last + "s"])]
    assert origins == ["known", "found", "guessed"]
    assert space.neighbors(last + "s")[0].origin == "guessed"


def test_text_in_memory_gives_entries_links_and_pairs(sentences: Sentences) -> None:
    source, target = sentences
    model = palama.learn(source_sentences=source, target_sentences=iter(target))
    word, translation = source[0].split()[0], target[0].split()[-1]
    entry, absent = model.entries([word, "no such term"])
    assert entry and absent is None and entry.forms[0].word == word
    assert entry.translations[0].headword == translation
    example = entry.translations[0].example
    assert example and word in str(example.source) and translation in str(example.target)
    assert len(model.glossary(best=3, function_words=True)) == 3
    assert (0, len(source[0].split()) - 1) in palama.align_words(source[:1], target[:1], model=model)[0]
    pairs = palama.mine(source[:50], target[49::-1], model=model)
    assert len(pairs) > 25 and all(pair.source + pair.target == 49 for pair in pairs)


def test_documents_in_memory_are_learned_as_files_are(sentences: Sentences) -> None:
    texts = [".\n".join(lines) for lines in sentences]
    for name, text in zip("ab", texts, strict=True):
        Path(f"{name}.txt").write_text(text)
    from_files = palama.learn("a.txt", [Path("b.txt")], keep_failed=True, threads=1)
    in_memory = palama.learn(texts[:1], texts[1:], keep_failed=True, threads=1)
    assert in_memory.source.words == from_files.source.words and in_memory.rating == from_files.rating
    with pytest.raises(ValueError, match="pathlib.Path"):
        palama.learn(["a.txt"], ["b.txt"])


def test_decisions_and_lexicons_are_plain_rows(model: palama.Alignment) -> None:
    revised = model.revise([("word99", "𠮷99", 0), ("word99", "𠮷7", 1)])
    assert revised.lexicon(words=["word99"])[-1] == ("word99", "𠮷7", 1.0)
    assert model.translate("word99")[0].word == "𠮷99"
    assert list(palama.Lexicon({"a": ["b", "c"]})) == [("a", "b", 1.0), ("a", "c", 1.0)]
    assert model.evaluate({"𠮷99": "word99"}, reverse=True)["p_at_1"] == 1
    with pytest.raises(ValueError, match="between 0 and 1"):
        palama.Lexicon([("a", "b", 2)])


def test_rows_come_in_any_container_and_either_direction(model: palama.Alignment) -> None:
    revised = model.revise(MappingProxyType({"𠮷7": "word99"}), reverse=True)
    assert revised.translate("word99")[0][0] == "𠮷7"
    lexicon = model.lexicon(top=5)
    assert list(lexicon[::-2]) == list(lexicon)[::-2] and not lexicon[9:]
    with pytest.raises(ValueError, match="empty"):
        model.evaluate([])


def test_parts_of_speech_reach_entries_and_survive_pickling(model: palama.Alignment) -> None:
    Path("known").mkdir()
    Path("known/en-es.tsv").write_text("word99\tpuente\tn\n")
    Path("known/es-ja.tsv").write_text("puente\tkakehashi\tn\n")
    assert palama.infer("known", "en", "ja", method="otic").pos == ["noun"]
    revised = model.revise([("word99", "𠮷7", 1, "verb")])
    [entry] = revised.entries("word99", k=2)
    assert entry and [found.pos for found in entry.translations] == ["verb", None]
    revised.export("sheet.xlsx", words=["word99"])
    sheet = pickle.loads(pickle.dumps(palama.Lexicon.open("sheet.xlsx")))
    assert sheet.pos == ["verb"]
    assert revised.revise([("word99", "𠮷7", 0)]).revise(sheet).translate("word99")[0].origin == "found"
    Path("blank.csv").write_text("source,target,decision\nword99,𠮷7,\n", encoding="utf-8")
    blank = palama.Lexicon.open("blank.csv")
    assert pickle.loads(pickle.dumps(blank)) == blank


def test_what_is_no_text_is_not_taken_for_text(model: palama.Alignment) -> None:
    sentences: Any = ["the house", float("nan")]
    with pytest.raises(TypeError, match="`source_sentences`: item 1 is .*float"):
        palama.learn(source_sentences=sentences, target_sentences=["das Haus", "ein Buch"])
    paths: Any = [Path("a.txt")]
    with pytest.raises(TypeError, match="item 0"):
        palama.mine(paths, paths)
    array: Any = model.source.vectors
    with pytest.raises(TypeError, match=r"Space\(words, array\)"):
        palama.align(array, array)
    with pytest.raises(ValueError, match="pathlib.Path"):
        palama.learn(["."], ["."])
    Path("empty.txt").touch()
    with pytest.raises(ValueError, match="a model is a .plm file"):
        palama.learn("empty.txt", "empty.txt", output="glossary.xlsx")


def test_files_and_objects_stand_for_each_other(model: palama.Alignment, spaces: list[palama.Space]) -> None:
    seeds = list(zip(spaces[0].words[:40], spaces[2].words[:40], strict=True))
    palama.align(spaces[0], spaces[2], dictionary=seeds, method="procrustes").save("second.plm")
    assert model.translate("𠮷99", through="second.plm")[0].word == "mot99"
    assert palama.learn(spaces[0], spaces[2], dictionary=seeds).translate("word99")[0].word == "mot99"
    Path("a.txt").write_text("word1 word2\n")
    Path("b.txt").write_text("mot2 mot1\n")
    [links] = palama.align_words("a.txt", Path("b.txt"), model="second.plm")
    assert links and [links] == palama.align_words(["word1 word2"], ["mot2 mot1"], model="second.plm")


def test_a_shortlist_has_the_mt_models_ids(model: palama.Alignment) -> None:
    for name, stem in (("en", "word"), ("ja", "𠮷")):
        Path(f"{name}.txt").write_text("\n".join(["</s>", *(f"{stem}{row}" for row in range(300))]))
    shortlist = palama.Shortlist(model, source_vocabulary="en.txt", target_vocabulary="ja.txt", k=1, always=1)
    assert shortlist.tokens("word50 absent word9") == ["</s>", "𠮷0", "𠮷9", "𠮷50"]
    assert shortlist.ids([51]) == [0, 1, 51]
    with pytest.raises(ValueError, match="no source token"):
        shortlist.ids([301])


def test_errors_are_ordinary_exceptions(model: palama.Alignment, spaces: list[palama.Space]) -> None:
    with pytest.raises(KeyError, match="did you mean"):
        model.translate("wrd100")
    with pytest.raises(FileNotFoundError) as missing:
        palama.align("absent.vec", spaces[1])
    assert missing.value.filename == "absent.vec"
    Path("words.txt").write_text("word1\t𠮷1\n")
    with pytest.raises(palama.BadFileError):
        palama.Alignment.open("words.txt")
    with pytest.raises(ValueError, match="`seed`: .*-1.* is not a whole number"):
        palama.align(spaces[0], spaces[1], seed=-1)
    with pytest.raises(ValueError, match="at least 1"):
        model.translate("word1", 0)
    with pytest.raises(ValueError, match="one of the inputs"):
        model.write_report("words.txt", test="words.txt")
    with pytest.raises(ValueError, match="a model is a .plm file"):
        model.save("words.txt")
    noise = palama.Space(spaces[1].words, (spaces[1].vectors[::-1] * 1e4) % 1 - 0.5)
    with pytest.raises(palama.AlignmentFailedError, match="verdict: failed"):
        palama.align(spaces[0], noise, structure_only=True)


def test_notes_are_logged_and_doubts_are_warnings(
    spaces: list[palama.Space], caplog: pytest.LogCaptureFixture
) -> None:
    noise = palama.Space(spaces[1].words, (spaces[1].vectors[::-1] * 1e4) % 1 - 0.5)
    seeds = [(f"word{row}", f"𠮷{row}") for row in range(260, 301)]
    failed = palama.align(spaces[0], noise, dictionary=seeds, method="procrustes", keep_failed=True)
    assert any(
        note[:2] == ("palama", logging.WARNING) and "word300" in note[2] for note in caplog.record_tuples
    )
    with pytest.warns(UserWarning, match="failed"):
        failed.translate("word1")


def test_the_stubs_list_the_librarys_options(model: palama.Alignment) -> None:
    calls: list[tuple[Any, Callable[..., object], tuple[object, ...]]] = [
        (_options.Align, palama.align, (model.source, model.target)),
        (_options.AlignWords, palama.align_words, ()),
        (_options.Clean, palama.clean, ("in", "out")),
        (_options.Direction, model.revise, ([],)),
        (_options.Entries, model.entries, ("word",)),
        (_options.Export, model.export, ("out",)),
        (_options.Glossary, model.glossary, ()),
        (_options.Infer, palama.infer, ("folder", "en", "fr")),
        (_options.Learn, palama.learn, ()),
        (_options.Mine, palama.mine, ([], [])),
        (_options.OpenModel, palama.Alignment.open, ("in",)),
        (_options.OpenSpace, palama.Space.open, ("in",)),
        (_options.Report, model.write_report, ("out",)),
        (_options.Review, model.write_review, ("out",)),
        (_options.SaveSpace, model.source.save, ("out",)),
        (_options.Selection, model.lexicon, ()),
        (_options.Tokens, palama.Shortlist, (model,)),
        (_options.Train, palama.train, ("in",)),
        (_options.Translate, model.translate, ("word",)),
    ]
    positional = {"source", "target", "source_sentences", "target_sentences", *_options.Run.__annotations__}
    for keywords, call, arguments in calls:
        with pytest.raises(TypeError, match='no option "mistake"') as error:
            call(*arguments, mistake=1)
        taken = set(re.findall(r"\w+", str(error.value).partition("takes")[2]))
        assert taken - positional == set(keywords.__annotations__) - positional


def test_the_package_is_the_command_too(model: palama.Alignment) -> None:
    model.save("model.plm")
    command = [sys.executable, "-m", "palama", "translate", "model.plm"]
    assert subprocess.check_output([*command, "word1"], encoding="utf-8") == "word1\t𠮷1\t1.0000\n"
    assert subprocess.run([*command, "--mistake"], capture_output=True, check=False).returncode == 2


def test_a_term_base_is_read_in_the_direction_of_the_call(spaces: list[palama.Space]) -> None:
    seeds = list(zip(spaces[0].words[:40], spaces[2].words[:40], strict=True))
    model = palama.align(
        spaces[0],
        spaces[2],
        dictionary=seeds,
        method="procrustes",
        source_language="en",
        target_language="fr",
    )
    model.export("terms.tbx", words=["word50", "word51"])
    assert [model.evaluate("terms.tbx", reverse=back)["p_at_1"] for back in (False, True)] == [1, 1]


def test_own_vectors_are_evidence_as_an_encoders_are(spaces: list[palama.Space]) -> None:
    model = palama.align(spaces[0], spaces[1], source_encoder=spaces[0], target_encoder=spaces[1])
    assert "encoder" in [evidence["name"] for evidence in model.report["verdict"]["evidence"]]
    assert model.translate("word9")[0].word == "𠮷9"
    with pytest.raises(ValueError, match="both"):
        palama.align(spaces[0], spaces[1], source_encoder=spaces[0])
