"""Threads, Ctrl-C, progress, pickling and other processes."""

import multiprocessing
import pickle
import signal
import sys
import threading
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pytest

import palama


@pytest.fixture
def endless(sentences: tuple[list[str], list[str]]) -> dict[str, Any]:
    """The arguments of a training run that takes many minutes."""
    # A shell starts background jobs with Ctrl-C ignored, and Python then installs no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    Path("corpus.txt").write_text("\n".join(sentences[0] * 20))
    return {"inputs": "corpus.txt", "epochs": 10_000, "sample": 0}


def test_another_thread_runs_and_its_ctrl_c_stops_the_job(endless: dict[str, Any]) -> None:
    # The timer could not fire if the job held the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        palama.train(**endless)


def test_a_callback_hears_of_progress_and_its_exception_stops_the_job(endless: dict[str, Any]) -> None:
    def stop(stage: str, done: int, total: int) -> None:
        if stage == "training" and 0 < done < total:
            raise LookupError(stage)

    with pytest.raises(LookupError, match="training"):
        palama.train(**endless, progress=stop)


@pytest.mark.parametrize("is_notebook", [True, False])
def test_only_a_notebook_or_terminal_shows_progress(
    is_notebook: bool, endless: dict[str, Any], monkeypatch: pytest.MonkeyPatch
) -> None:
    written = []

    class Stream:
        def write(self, text: str) -> None:
            written.append(text)
            if "training [" in text:
                raise KeyboardInterrupt

        def isatty(self) -> bool:
            if not is_notebook:
                threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
            return False

        def flush(self) -> None:
            pass

    monkeypatch.setattr(sys, "stderr", Stream())
    if is_notebook:
        monkeypatch.setitem(sys.modules, "ipykernel", ModuleType("ipykernel"))
    with pytest.raises(KeyboardInterrupt):
        palama.train(**endless)
    assert any(text.startswith("\r") for text in written) == is_notebook


def test_everything_can_be_pickled(model: palama.Alignment, spaces: list[palama.Space]) -> None:
    model.save("model.plm")
    opened = palama.Alignment.open("model.plm")
    listed = palama.Shortlist(model, k=1, always=1, progress=lambda *_: None)
    parts = opened, spaces[0].approximate(0.5), model.transform(), listed
    results = model.translate("word99", 3), model.lexicon(top=5), model.entries(["word99"])
    pickled = pickle.dumps((parts, results))
    Path("model.plm").unlink()
    (restored, space, transform, shortlist), same = pickle.loads(pickled)
    assert same == results and restored.translate("word99", 3) == results[0]
    assert space.recall == 0.5 and np.array_equal(space.vectors, spaces[0].vectors)
    assert np.array_equal(transform.apply(space.vectors), model.transform().apply(space.vectors))
    assert shortlist.tokens("word9") == ["𠮷0", "𠮷9"]


@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())
def test_workers_can_search_after_the_parent_has(start: str, spaces: list[palama.Space]) -> None:
    arguments = spaces[0], spaces[0].words * 20
    expected = palama.Space.neighbors(*arguments, threads=2)
    with multiprocessing.get_context(start).Pool(1) as pool:
        assert pool.apply_async(palama.Space.neighbors, arguments, {"threads": 2}).get(60) == expected
        with pytest.raises(palama.BadFileError):
            pool.apply_async(palama.Alignment.open, [__file__]).get(60)
