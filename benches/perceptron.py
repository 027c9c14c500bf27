"""Fit the small networks of src/learners/perceptron.rs: a weighted sum plus one layer of rectified units."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# Takes the outputs for some examples, and those examples. Gives the loss's gradient by each output.
Gradient = Callable[[Array, Array], Array]


@dataclass
class Perceptron:
    names: list[str]
    # A row for each feature and a last one for the biases; a column for the sum and then one for each unit.
    inputs: Array
    outputs: Array

    def layer(self, features: Array) -> Array:
        values = features.reshape(-1, len(self.names)) @ self.inputs[:-1] + self.inputs[-1]
        np.maximum(values[:, 1:], 0, out=values[:, 1:])
        return values

    def apply(self, features: Array) -> Array:
        return (self.layer(features) @ self.outputs).reshape(features.shape[:-1])

    def stored(self) -> dict[str, Any]:
        def short(values: Array) -> list[float]:
            return [float(f"{value:.5g}") for value in values]

        return {
            "bias": short(self.inputs[-1])[0],
            "features": dict(zip(self.names, map(short, self.inputs))),
            "units": [short(unit) for unit in np.stack([self.inputs[-1], self.outputs], axis=1)[1:]],
        }


def fit(
    names: list[str],
    features: Array,
    gradient: Gradient,
    units: int,
    epochs: int,
    decay: float,
    rate: float = 0.01,
) -> Perceptron:
    """AdamW on batches of the first axis of `features`, whose last axis has the `names`."""
    random, batch = np.random.default_rng(0), 256
    sample = features[:: len(features) // 5000 + 1].reshape(-1, len(names))
    sample = sample[sample.any(axis=1)]
    mean, deviation = sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.02)
    inputs = random.normal(0, len(names) ** -0.5, (len(names) + 1, units + 1)).astype(np.float32)
    inputs[:, 0] = 0
    # A feature that never varies must not keep a random weight.
    inputs[:-1][sample.std(axis=0) == 0] = 0
    model = Perceptron(names, inputs, np.append(1, random.normal(0, 0.1, units)).astype(np.float32))
    moments = [[np.zeros_like(part), np.zeros_like(part)] for part in (model.inputs, model.outputs)]
    order = np.concatenate([random.permutation(len(features)) for _ in range(epochs)])
    steps = -(-len(order) // batch)
    for step in range(1, steps + 1):
        chosen = order[(step - 1) * batch : step * batch]
        scaled = (features[chosen].reshape(-1, len(names)) - mean) / deviation
        layer = model.layer(scaled)
        outputs = (layer @ model.outputs).reshape(len(chosen), *features.shape[1:-1])
        slope = gradient(outputs, chosen).astype(np.float32).ravel()
        by_layer = np.outer(slope, model.outputs)
        by_layer[:, 1:] *= layer[:, 1:] > 0
        slopes = [np.vstack([scaled.T @ by_layer, by_layer.sum(axis=0)]), slope @ layer]
        pace = rate * min(step / 20, 1 - step / steps)
        for part, own, (first, second) in zip((model.inputs, model.outputs), slopes, moments):
            first += 0.1 * (own - first)
            second += 0.01 * (own * own - second)
            part -= pace * first / (np.sqrt(second / (1 - 0.99**step)) + 1e-6)
        model.inputs[:-1, 1:] *= 1 - pace * decay
        model.outputs *= 1 - pace * decay
        model.outputs[0] = 1
    model.inputs[:-1] /= deviation[:, None]
    model.inputs[-1] -= mean @ model.inputs[:-1]
    return model
