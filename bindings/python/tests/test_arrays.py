"""Arrays go in and out without a copy."""

import gc
import weakref
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import palama


def test_a_space_borrows_its_array_and_a_view_keeps_it_alive() -> None:
    array = np.eye(3, dtype=np.float32)
    space = palama.Space(["cat", "dog", "car"], array, language="en")
    assert np.shares_memory(space.vectors, array) and np.shares_memory(space["DOG"], array)
    assert (len(space), space.dimension, space.language, space.find("car")) == (3, 3, "en", 2)
    view, alive = space.approximate()["dog"], weakref.ref(array)
    del space, array
    gc.collect()
    assert alive() is not None and view.tolist() == [0, 1, 0]
    del view
    assert alive() is None


def test_a_view_of_a_store_is_read_only_and_outlives_its_model(model: palama.Alignment) -> None:
    model.save("model.plm")
    view = palama.Alignment.open(Path("model.plm")).target.vectors
    gc.collect()
    assert np.array_equal(view, model.target.vectors)
    with pytest.raises(ValueError):
        view.flags.writeable = True


def test_other_layouts_are_converted(vectors: np.ndarray, spaces: list[palama.Space]) -> None:
    for array in (vectors.astype(float), np.asfortranarray(vectors), vectors.astype(">f4"), vectors.tolist()):
        assert np.array_equal(palama.Space(spaces[0].words, array).vectors, vectors)


@pytest.mark.parametrize(
    "array", [np.zeros((3, 2)), np.zeros((2, 0)), np.zeros((2, 2, 2)), [[1], [np.nan]], 5]
)
def test_arrays_that_do_not_fit_are_refused(array: np.ndarray) -> None:
    with pytest.raises(ValueError):
        palama.Space(["cat", "dog"], array)


def test_keyed_vectors_stand_for_a_space(vectors: np.ndarray, spaces: list[palama.Space]) -> None:
    # gensim leaves a None for each word that its file repeated.
    keyed = SimpleNamespace(index_to_key=[*spaces[0].words[:-1], None], vectors=vectors)
    assert np.shares_memory(palama.Space(keyed).vectors, vectors)
    assert palama.Space(keyed).words == spaces[0].words[:-1]
    other = SimpleNamespace(wv=SimpleNamespace(index_to_key=spaces[2].words, vectors=vectors))
    seeds = {f"word{row}": f"mot{row}" for row in range(40)}
    model = palama.align(keyed, other, dictionary=seeds, method="procrustes")
    assert model.translate("word77")[0].word == "mot77"


def test_searches_agree_with_numpy(vectors: np.ndarray, spaces: list[palama.Space]) -> None:
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = np.argsort(-unit @ unit[5])[:4].tolist()
    assert [match.row for match in spaces[0].search(vectors[5], 4)] == nearest
    assert [match.row for match in spaces[0].search(vectors[4:6], 4)[1]] == nearest
    unknown, found = spaces[0].neighbors(["absent", "word5"], 3)
    assert not unknown and [word for word, _ in found] == [f"word{row}" for row in nearest[1:]]


def test_a_saved_transform_applies_to_new_vectors(vectors: np.ndarray, spaces: list[palama.Space]) -> None:
    palama.Transform.fit(spaces[0], "center pca:4").save("steps.plm")
    transform = palama.Transform.open("steps.plm")
    assert transform.apply(vectors[0]).shape == (4,)
    assert np.allclose(transform.apply(vectors), transform.apply(spaces[0]).vectors)


def test_another_models_vectors_are_refused(model: palama.Alignment, spaces: list[palama.Space]) -> None:
    assert np.allclose(model.map(spaces[0]).vectors, model.source.vectors, atol=1e-5)
    with pytest.raises(ValueError, match="not from the embedding model"):
        model.map(palama.Space(spaces[0].words, spaces[0].vectors[::-1]))


def test_bytes_that_are_not_utf8_survive() -> None:
    space = palama.Space(["caf\udce9", "tea"], np.eye(2))
    assert space.words[0] == "caf\udce9" and space.neighbors("tea")[0].word in space
