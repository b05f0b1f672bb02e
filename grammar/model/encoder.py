"""all-MiniLM-L6-v2 with our adapter and heads, in NumPy, which is quick to load."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from grammar.model.labels import LABELS, SLOTS
from grammar.model.masking import Token
from grammar.model.opinion import Opinion, Slot
from grammar.model.pieces import Cutter

LAYERS, HEADS, WIDTH = 6, 12, 384
LINEAR = (
    *("attention.self.query", "attention.self.key", "attention.self.value"),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)
ADAPTER = Path(__file__).with_name("adapter.safetensors")
Values = NDArray[np.float32]


def _softmax(scores: Values) -> Values:
    raised: Values = np.exp(scores - scores.max(-1, keepdims=True))
    raised /= raised.sum(-1, keepdims=True)
    return raised


class Encoder:
    def __init__(self, folder: Path, adapter: Path = ADAPTER) -> None:
        self._cutter = Cutter(folder)
        weights = self._weights = load_file(folder / "model.safetensors")
        weights |= {name: value.astype(np.float32) for name, value in load_file(adapter).items()}
        for name in (f"encoder.layer.{n}.{part}" for n in range(LAYERS) for part in LINEAR):
            change = weights.pop(f"{name}.up") @ weights.pop(f"{name}.down")
            weights[f"{name}.weight"] = np.ascontiguousarray((weights[f"{name}.weight"] + change).T)

    def _linear(self, name: str, x: Values) -> Values:
        result: Values = x @ self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]
        return result

    def _norm(self, name: str, x: Values) -> Values:
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        result: Values = x * weight + bias
        return result

    def _layer(self, name: str, x: Values) -> Values:
        query, key, value = (
            self._linear(f"{name}.{part}", x).reshape(len(x), HEADS, -1).swapaxes(0, 1)
            for part in LINEAR[:3]
        )
        attention = _softmax(query @ key.swapaxes(1, 2) / (WIDTH // HEADS) ** 0.5)
        attended = (attention @ value).swapaxes(0, 1).reshape(x.shape)
        x = x + self._linear(f"{name}.attention.output.dense", attended)
        x = self._norm(f"{name}.attention.output", x)
        wide = self._linear(f"{name}.intermediate.dense", x)
        wide *= 0.5 + 0.5 * np.tanh(0.7978846 * wide * (1 + 0.044715 * wide * wide))  # GELU
        return self._norm(f"{name}.output", x + self._linear(f"{name}.output.dense", wide))

    def opinion(self, tokens: Sequence[Token]) -> Opinion:
        weights, (ids, marks, hints, starts) = self._weights, self._cutter.cut(tokens)
        x = weights["embeddings.word_embeddings.weight"][ids] + weights["marks"][marks]
        x += weights["hints"][hints]
        x += weights["embeddings.position_embeddings.weight"][: len(ids)]
        x = self._norm("embeddings", x + weights["embeddings.token_type_embeddings.weight"][0])
        for layer in range(LAYERS):
            x = self._layer(f"encoder.layer.{layer}", x)
        pooled = _softmax(weights["pooling"] @ x.T) @ x
        labels = _softmax(pooled @ weights["labels.weight"].T + weights["labels.bias"]).tolist()
        people = [0, *(at for at, token in enumerate(tokens) if token.person), len(tokens) - 1]
        pointers = _softmax(weights["pointers"] @ x[[starts[at] for at in people]].T).tolist()
        places = [dict(zip(people, chances, strict=True)) for chances in pointers]
        slots = (
            Slot(dict(zip(LABELS, labels[slot], strict=True)), *places[2 * slot : 2 * slot + 2])
            for slot in range(SLOTS)
        )
        return Opinion(tokens, *slots)
