"""An object is pickled as the bytes of its store, so that it outlives any file that it came from."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ._palama import Alignment, Space, Transform


@contextmanager
def scratch_store() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder) / "pickled.plm"


def reduce(stored: Alignment | Space | Transform) -> tuple[Any, ...]:
    with scratch_store() as path:
        stored.save(path, progress=False)
        return restore, (type(stored), path.read_bytes(), getattr(stored, "recall", None))


def restore(kind: Any, store: bytes, recall: float | None) -> Any:
    with scratch_store() as path:
        path.write_bytes(store)
        restored = kind.open(path, **({} if kind is Transform else {"access": "copied"}))
    return restored if recall is None else restored.approximate(recall)
