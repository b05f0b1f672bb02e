"""The log by meaning. The prompt builds it in the background, and piped play when it is asked."""

import threading
from collections.abc import Sequence

import numpy as np

from assistant import campaigns
from grammar.model.encoder import WIDTH, Encoder, Values
from saves import vectors
from saves.ledger import Ledger

_SCALE, _CHUNK = 400, 4096  # no part of a vector comes near 127 / 400


class Index:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._cache = vectors.Vectors(campaigns.folder() / "cache" / "meanings.sqlite")
        self._lock = threading.RLock()
        self._reset("")

    def _reset(self, generation: str) -> None:
        self._generation, self._upto = generation, 0
        self._rows = np.zeros((0, WIDTH), np.int8)  # by line number
        self.waiting: dict[int, str] = {}

    def meanings(self, texts: Sequence[str]) -> Values:
        keys = list(map(vectors.key, texts))
        known = self._cache.get(keys)
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            small = (self._encoder.meanings(list(new.values())) * _SCALE).round().clip(-127, 127)
            made = {key: row.tobytes() for key, row in zip(new, small.astype(np.int8), strict=True)}
            self._cache.put(made)
            known |= made
        rows = np.frombuffer(b"".join(known[key] for key in keys), np.int8).reshape(-1, WIDTH)
        return np.divide(rows, _SCALE, dtype=np.float32)

    def note(self, ledger: Ledger) -> None:
        """Finds out which lines are new or changed."""
        with self._lock:
            if ledger.generation != self._generation:
                self._reset(ledger.generation)
            if (short := ledger.last_line + 1 - len(self._rows)) > 0:
                self._rows = np.pad(self._rows, ((0, short + _CHUNK), (0, 0)))
            texts = dict(ledger.log.worded_since(self._upto))
            keys = {line: vectors.key(text) for line, text in texts.items()}
            known = self._cache.get(list(keys.values()))
            found = [line for line, key in keys.items() if key in known]
            data = b"".join(known[keys[line]] for line in found)
            self._rows[found] = np.frombuffer(data, np.int8).reshape(-1, WIDTH)
            self.waiting |= {line: texts[line] for line, key in keys.items() if key not in known}
            self._upto = ledger.last_line

    def learn(self, most: int) -> None:
        """The newest lines first."""
        with self._lock:
            some = [self.waiting.popitem() for _ in range(min(most, len(self.waiting)))]
            rows = self.meanings([text for _, text in some]) * _SCALE
            self._rows[[line for line, _ in some]] = rows.round()

    def nearness(self, meaning: Values) -> Values:
        """Of every line, by its number."""
        with self._lock:
            chunks = (self._rows[at : at + _CHUNK] for at in range(0, len(self._rows), _CHUNK))
            return np.concatenate([one.astype(np.float32) @ meaning for one in chunks]) / _SCALE
