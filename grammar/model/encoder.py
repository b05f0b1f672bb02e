"""all-MiniLM-L6-v2 in NumPy: with our adapter to read a line, and without it to recall one."""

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
_MEAN = np.full((WIDTH, 1), 1 / WIDTH, np.float32)


def _softmax(scores: Values) -> Values:
    raised: Values = np.exp(scores - scores.max(-1, keepdims=True))
    raised /= raised.sum(-1, keepdims=True)
    return raised


def _gelu(x: Values) -> Values:
    gate = x * x
    gate *= 0.7978846 * 0.044715
    gate += 0.7978846
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    gate *= x
    gate *= 0.5
    return gate


class _Layers:
    def __init__(self, weights: dict[str, Values]) -> None:
        self.weights = weights

    def _linear(self, name: str, x: Values) -> Values:
        flat = x.reshape(-1, x.shape[-1]) @ self.weights[f"{name}.weight"]
        flat += self.weights[f"{name}.bias"]
        result: Values = flat.reshape(*x.shape[:-1], -1)
        return result

    def _norm(self, name: str, x: Values) -> Values:
        """In place, as below, since new arrays cost more than the sums."""
        x -= x @ _MEAN
        x /= np.sqrt((x * x) @ _MEAN + 1e-12)
        x *= self.weights[f"{name}.LayerNorm.weight"]
        x += self.weights[f"{name}.LayerNorm.bias"]
        return x

    def _layer(self, name: str, x: Values) -> Values:
        query, key, value = (
            self._linear(f"{name}.{part}", x).reshape(*x.shape[:-1], HEADS, -1).swapaxes(-3, -2)
            for part in LINEAR[:3]
        )
        attention = _softmax(query @ key.swapaxes(-2, -1) / (WIDTH // HEADS) ** 0.5)
        attended = (attention @ value).swapaxes(-3, -2).reshape(x.shape)
        x = x + self._linear(f"{name}.attention.output.dense", attended)
        x = self._norm(f"{name}.attention.output", x)
        wide = self._linear(f"{name}.intermediate.dense", x)
        return self._norm(f"{name}.output", x + self._linear(f"{name}.output.dense", _gelu(wide)))

    def __call__(self, ids: NDArray[np.int_], added: Values | float = 0) -> Values:
        """`ids` is one line, or several of one length."""
        weights = self.weights
        x = weights["embeddings.word_embeddings.weight"][ids] + added
        x += weights["embeddings.position_embeddings.weight"][: ids.shape[-1]]
        x = self._norm("embeddings", x + weights["embeddings.token_type_embeddings.weight"][0])
        for layer in range(LAYERS):
            x = self._layer(f"encoder.layer.{layer}", x)
        return x


class Encoder:
    def __init__(self, folder: Path, adapter: Path = ADAPTER) -> None:
        self._cutter = Cutter(folder)
        plain = load_file(folder / "model.safetensors")
        own = {name: value.astype(np.float32) for name, value in load_file(adapter).items()}
        for name in (f"encoder.layer.{n}.{part}" for n in range(LAYERS) for part in LINEAR):
            weight = plain[f"{name}.weight"] = plain[f"{name}.weight"].T
            own[f"{name}.weight"] = own.pop(f"{name}.down").T @ own.pop(f"{name}.up").T + weight
        self._plain, self._adapted = _Layers(plain), _Layers(plain | own)

    def opinion(self, tokens: Sequence[Token]) -> Opinion:
        weights, (ids, marks, hints, starts) = self._adapted.weights, self._cutter.cut(tokens)
        x = self._adapted(np.array(ids), weights["marks"][marks] + weights["hints"][hints])
        pooled = _softmax(weights["pooling"] @ x.T) @ x
        labels = _softmax(pooled @ weights["labels.weight"].T + weights["labels.bias"]).tolist()
        people = [0, *(at for at, token in enumerate(tokens) if token.person), len(tokens) - 1]
        pointers = _softmax(weights["pointers"] @ x[[starts[at] for at in people]].T).tolist()
        places = [dict(zip(people, chances, strict=True)) for chances in pointers]
        slots = (
            Slot(dict(zip(LABELS, labels[slot], strict=True)), *places[2 * slot : 2 * slot + 2])
            for slot in range(SLOTS)
        )
        whole = (_softmax(weights["gist.pooling"] @ x.T) @ x)[0]
        turned = weights["gist.weight"] @ whole
        gist = whole + turned[1:]
        return Opinion(
            tokens, next(slots), next(slots), gist / np.linalg.norm(gist), float(turned[0])
        )

    def meanings(self, texts: Sequence[str]) -> Values:
        """Sentence embeddings, of length 1. Texts of one length go through together."""
        cut = [self._cutter.whole(text) for text in texts]
        found = np.zeros((len(texts), WIDTH), np.float32)
        for size in set(map(len, cut)):
            places = [at for at, ids in enumerate(cut) if len(ids) == size]
            found[places] = self._plain(np.array([cut[at] for at in places])).mean(1)
        found /= np.linalg.norm(found, axis=1, keepdims=True)
        return found
