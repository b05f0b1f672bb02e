"""A post's opening flourish, which hides from both judges that the rest is a deed."""

from grammar.line import Found, Line
from grammar.text.lexicon import lexicon
from rules.core.actions import Attempt

SHORTEST = 3


def read(line: Line) -> Found:
    """As in "Sensing that the talk is over Mara will draw on Pike", with or without a comma."""
    tagged = line.tagged
    if "ing" not in tagged.words[0].lemmas.values() or line.asking.asked:
        return None
    names = (span for span in tagged.spans("NAME") if tagged.key(span.end) == "will")
    name = next(names, None)
    if not name or name.start < SHORTEST or lexicon().is_a(tagged.words[name.start - 1], "small"):
        return None
    if any(word.kind == "quote" or word.key in ("if", "unless") for word in tagged.words):
        return None
    reading = line.read(tagged.rest(name.start), line.scope, line.hints, model=line.model)
    deeds = [one for one in reading.actions if isinstance(one, Attempt)]
    return bool(deeds) and deeds == reading.actions and reading
