"""Usage: calls.py STORE.plm MODEL.plm. The Python side of run.sh: a frequent word, and a batch beside gensim."""

import sys
import timeit
from collections.abc import Callable

from gensim.models import KeyedVectors

import palama

QUERIES = 1000
K = 10


def best_seconds(work: Callable[[], object], rounds: int = 5) -> float:
    return min(timeit.repeat(work, number=1, repeat=rounds))


def main(store: str, stored_model: str) -> None:
    model = palama.Alignment.open(stored_model)
    sources, targets = (space.words[:QUERIES] * 100 for space in (model.source, model.target))
    there = best_seconds(lambda: [model.translate(word)[0].word for word in sources]) / len(sources)
    back = best_seconds(lambda: [model.translate(word, reverse=True)[0].word for word in targets]) / len(
        targets
    )
    print(f"Python, a frequent word: {1e6 * there:.2f} µs, and {1e6 * back:.2f} µs in reverse")

    space = palama.Space.open(store)
    words = space.words[:QUERIES]
    own = best_seconds(lambda: space.neighbors(words, K))
    print(f"Python batch: {1e3 * own:.1f} ms")

    keyed = KeyedVectors(space.dimension)
    keyed.add_vectors(space.words, space.vectors)
    keyed.fill_norms()
    assert [word for word, _ in keyed.most_similar(words[0], topn=K)] == [
        m.word for m in space.neighbors(words[0], K)
    ]
    theirs = best_seconds(lambda: [keyed.most_similar(word, topn=K) for word in words], rounds=2)
    print(f"gensim's most_similar: {1e3 * theirs:.0f} ms, {theirs / own:.1f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])
