"""Time exact and approximate search for the top 10 beside Faiss, in one process.

The queries are words that are taken out of the space at random. Each of Faiss's indexes is tuned on
those very queries to the cheapest setting that reaches the recall; palama's is shown with its default,
and tuned in the same way.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import faiss
import numpy as np
from native import Palama, seconds

K, RECALL, QUERIES, SINGLE_QUERIES = 10, 0.95, 5_000, 100
INDEXES = ["HNSW16", "HNSW32", "IVF1024,PQ150x4fs,RFlat", "IVF2048,PQ150x4fs,RFlat"]
Search = Callable[[np.ndarray], np.ndarray]


def recall(found: np.ndarray, answers: np.ndarray) -> float:
    return float((found[:, :, None] == answers[:, None, :]).any(axis=2).mean())


def show(name: str, build: float, search: Search, queries: np.ndarray, answers: np.ndarray) -> None:
    found = recall(search(queries), answers)
    batch = seconds(lambda: search(queries), repeats=2)
    one = np.median([seconds(partial(search, query[None])) for query in queries[:SINGLE_QUERIES]])
    print(
        f"{name:52} build {build:5.1f} s  recall {found:.4f}  {len(queries) / batch:7.0f} queries/s"
        f"  one {1e6 * one:6.0f} us",
        flush=True,
    )


def searcher(index: faiss.Index) -> Search:
    return lambda queries: index.search(queries, K)[1]


def tune(index: faiss.Index, recipe: str, queries: np.ndarray, answers: np.ndarray) -> str:
    """Sets and returns the fastest setting that reaches the recall."""
    effort = "efSearch" if recipe.startswith("HNSW") else "nprobe"
    refinements = [f",k_factor_rf={factor}" for factor in (3, 6, 10)] if "RFlat" in recipe else [""]
    search, timed = searcher(index), []
    for refinement in refinements:
        low, high = 1, 512
        while high - low > 1 + low // 20:
            middle = round((low * high) ** 0.5 + 0.5)
            faiss.ParameterSpace().set_index_parameters(index, f"{effort}={middle}{refinement}")
            low, high = (low, middle) if recall(search(queries), answers) >= RECALL else (middle, high)
        setting = f"{effort}={high}{refinement}"
        faiss.ParameterSpace().set_index_parameters(index, setting)
        timed.append((seconds(partial(search, queries)), setting))
    faiss.ParameterSpace().set_index_parameters(index, min(timed)[1])
    return min(timed)[1]


def main(palama: Palama, matrix: np.ndarray, words: int, recipes: list[str]) -> None:
    matrix = np.array(matrix[: words + QUERIES], np.float32)
    faiss.normalize_L2(matrix)
    taken = np.random.default_rng(1).choice(len(matrix), QUERIES, replace=False)
    vectors, queries = np.delete(matrix, taken, axis=0), matrix[taken]
    flat, space = faiss.IndexFlatIP(vectors.shape[1]), palama.borrow(vectors)
    flat.add(vectors)
    answers = flat.search(queries, K)[1]
    show("Faiss, flat", 0, searcher(flat), queries[:2_000], answers[:2_000])
    show("palama, exact", 0, partial(palama.search, space, k=K), queries[:2_000], answers[:2_000])

    built = []
    build = seconds(lambda: built.append(palama.approximate(space, RECALL)))
    show("palama, approximate", build, partial(palama.search, built[0], k=K), queries, answers)
    for percent in range(60, 100):
        search = partial(palama.search, palama.approximate(built[0], percent / 100), k=K)
        if recall(search(queries[:2_000]), answers[:2_000]) >= RECALL:
            show(f"palama, approximate, asked for {percent}%", build, search, queries, answers)
            break
    for recipe in recipes:
        index = faiss.index_factory(vectors.shape[1], recipe)
        build = seconds(partial(index.train, vectors)) + seconds(partial(index.add, vectors))
        setting = tune(index, recipe, queries[:2_000], answers[:2_000])
        show(f"Faiss, {recipe} {setting}", build, searcher(index), queries, answers)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the release libpalama.so")
    parser.add_argument("vectors", type=Path, help="a .npy matrix, as `palama convert` writes")
    parser.add_argument("--words", type=int, default=200_000)
    parser.add_argument("--indexes", nargs="*", default=INDEXES, help="recipes for Faiss's index factory")
    options = parser.parse_args()
    main(Palama(options.library), np.load(options.vectors, mmap_mode="r"), options.words, options.indexes)
