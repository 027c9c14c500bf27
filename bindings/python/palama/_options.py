"""The types of each call's keywords. The library declares them, and a test keeps these lists the same."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

from ._palama import Alignment, Lexicon, Space


class KeyedVectors(Protocol):
    @property
    def index_to_key(self) -> Sequence[str]: ...
    @property
    def vectors(self) -> Any: ...


Path: TypeAlias = str | PathLike[str]
Paths: TypeAlias = Path | Iterable[Path]
Row: TypeAlias = tuple[str, str] | tuple[str, str, float] | tuple[str, str, float, str | None]
Rows: TypeAlias = Iterable[Row] | Mapping[str, str | Iterable[str]]
AnyLexicon: TypeAlias = Lexicon | Path | Rows
AnySpace: TypeAlias = Space | KeyedVectors | Path
AnyModel: TypeAlias = Alignment | Path
Steps: TypeAlias = str | Iterable[str]


class Run(TypedDict, total=False):
    threads: int | None
    device: Literal["auto", "cpu", "cuda"]
    progress: bool | Callable[[str, int, int], object] | None


class Direction(Run, total=False):
    reverse: bool


class Languages(TypedDict, total=False):
    source_language: str | None
    target_language: str | None


class Encoding(TypedDict, total=False):
    encoder: Path | None
    source_encoder: AnySpace | None
    target_encoder: AnySpace | None


class Parallel(Languages, total=False):
    parallel: Paths | Iterable[Paths]
    source_sentences: Iterable[str]
    target_sentences: Iterable[str]
    dictionary: AnyLexicon | None
    output: Path | None


class OpenModel(Run, total=False):
    access: Literal["mapped", "verified", "copied"]


class OpenSpace(OpenModel, total=False):
    limit: int | None
    word_list: Path | None
    language: str | None


class SaveSpace(Run, total=False):
    values: str


class Clean(Run, total=False):
    script: str | None
    language: str | None
    keep_numerals: bool
    keep_case: bool
    keep_duplicates: bool


class Train(Run, total=False):
    model: Literal["fasttext", "word2vec"]
    cbow: bool
    dimension: int
    window: int
    epochs: int
    min_count: int
    negatives: int
    sample: float
    learning_rate: float
    ngrams: str
    seed: int
    language: str | None


class Align(Run, Languages, Encoding, total=False):
    method: str
    dictionary: AnyLexicon | None
    seed: int
    self_learning: bool
    identical: bool
    structure_only: bool
    fix_target: bool
    keep_failed: bool
    steps: Steps
    source_steps: Steps
    target_steps: Steps
    start: Literal["own", "auto"]
    effort: Literal["quick", "published"] | None
    scratch_folder: Path | None


class Learn(Run, Parallel, Encoding, total=False):
    source_documents: Iterable[str]
    target_documents: Iterable[str]
    source_vectors: AnySpace | None
    target_vectors: AnySpace | None
    keep_failed: bool
    limit: int | None
    no_examples: bool
    seed: int


class AlignWords(Direction, Parallel, total=False):
    model: AnyModel | None


class Mine(Direction, Languages, total=False):
    model: AnyModel | None
    min_score: float
    sentences: bool
    line_numbers: bool


class Infer(Run, Encoding, total=False):
    method: str
    threshold: float | None
    pivot: str | None
    train: str | None
    parallel: tuple[Path, Path] | None
    alignment: AnyModel | None
    conllu: Path | None
    hide: str | Iterable[str]
    output: Path | None


class Translate(Direction, total=False):
    retrieval: Literal["rerank", "csls", "nn", "invnn", "invsoftmax"]
    inverse_temperature: float


class Entries(Direction, total=False):
    k: int | None


class Glossary(Entries, total=False):
    best: int | None
    min_confidence: float
    sort: Literal["confidence", "frequency", "alphabet"]
    names: bool
    function_words: bool


class Selection(Entries, total=False):
    min_confidence: float
    mutual: bool
    top: int | None
    words: Iterable[str] | None


class Tokens(Selection, total=False):
    source_vocabulary: Path | None
    target_vocabulary: Path | None
    source_spm: Path | None
    target_spm: Path | None
    always: int | None


class Export(Tokens, Languages, total=False):
    format: str
    through: AnyModel | None
    best: int | None
    sort: Literal["confidence", "frequency", "alphabet"] | None
    forms: bool | None
    names: bool | None
    function_words: bool | None


class Report(Direction, total=False):
    test: AnyLexicon | None
    seed: int


class Review(Direction, total=False):
    questions: int
    words: Iterable[str] | None
