"""Tokens as the encoder's word pieces."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from grammar.model.masking import Token

MOST_PIECES, MOST_OF_A_TOKEN = 128, 24  # a quotation is one token, and its start says enough


class Pieces(NamedTuple):
    ids: list[int]
    marks: list[int]
    hints: list[int]
    starts: list[int]  # of each token; the last ones of a very long line share a place


class Cutter:
    def __init__(self, folder: Path) -> None:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        self._ids = lru_cache(50_000)(self._encode)

    def _encode(self, text: str) -> list[int]:
        ids = list(self._tokenizer.encode(text, add_special_tokens=False).ids)
        return ids[: MOST_OF_A_TOKEN - 1] + ids[MOST_OF_A_TOKEN - 1 :][-1:]

    def whole(self, text: str) -> list[int]:
        ids = list(self._tokenizer.encode(text[: 10 * MOST_PIECES]).ids)
        return [*ids[:-1][: MOST_PIECES - 1], ids[-1]]

    def cut(self, tokens: Sequence[Token]) -> Pieces:
        pieces = Pieces([], [], [], [])
        for token in tokens:
            room = MOST_PIECES - len(pieces.ids) - (token is not tokens[-1])
            ids = self._ids(token.text)[:room]
            pieces.starts.append(len(pieces.ids))
            pieces.ids.extend(ids)
            pieces.hints.extend([token.hint] * len(ids))
            pieces.marks.extend([token.mark] * len(ids))
        return pieces
