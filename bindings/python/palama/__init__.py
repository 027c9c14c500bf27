"""Bilingual dictionaries from text or from word vectors.

>>> model = palama.align("en.vec", "fr.vec")
>>> model.translate("house")[0].word
'maison'
"""

import copyreg

from ._palama import (
    Alignment,
    AlignmentFailedError,
    BadFileError,
    DeviceError,
    Lexicon,
    Match,
    Shortlist,
    Space,
    Transform,
    align,
    align_words,
    clean,
    export_dictionary,
    infer,
    learn,
    mine,
    train,
)
from ._palama import __version__ as __version__

__all__ = [
    "Alignment",
    "AlignmentFailedError",
    "BadFileError",
    "DeviceError",
    "Lexicon",
    "Match",
    "Shortlist",
    "Space",
    "Transform",
    "align",
    "align_words",
    "clean",
    "export_dictionary",
    "infer",
    "learn",
    "mine",
    "train",
]


def _reduce(stored: Alignment | Space | Transform) -> tuple[object, ...]:
    # Imported late, so that the command starts quickly.
    from ._pickling import reduce

    return reduce(stored)


for _kind in (Alignment, Space, Transform):
    copyreg.pickle(_kind, _reduce)  # type: ignore[arg-type]
