"""Text as the search index takes it."""

import re
from collections.abc import Iterable

# Scripts without spaces between words: kana, Chinese characters, Thai and its neighbours.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f]"
)


def spaced(text: str) -> str:
    """Each such character is a word of its own, so a phrase finds it inside a sentence."""
    return _UNSPACED.sub(r" \g<0> ", text)


def phrases(words: Iterable[str]) -> list[str]:
    """Quoted, since FTS5 reads an apostrophe or a hyphen as syntax. Bare marks are not indexed."""
    found = (spaced(word).replace('"', '""') for word in words if any(map(str.isalnum, word)))
    return [f'words: "{word}"' for word in found]
