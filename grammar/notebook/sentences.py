"""Parsing a line as one of the notebook's sentences, and handing it to its reader."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from grammar.line import Found, Line
from grammar.notebook import conditions, counts, habits, lore, retelling
from grammar.parsing.earley import Node, Span, parser
from grammar.parsing.tagged import Tagged
from grammar.reading import Unclear
from grammar.text.lexicon import lexicon
from grammar.text.patterns import Phrases
from grammar.text.words import keys
from rules.core.actions import Scene
from rules.core.vocabulary import read_data

_READERS: dict[str, Callable[[Node, Line], Found]] = {
    **counts.READERS,
    **conditions.READERS,
    **lore.READERS,
    **habits.READERS,
    **retelling.READERS,
}
# A line with none of these among its first words is not worth parsing.
_OPENERS = {
    *("HOLDS", "MOVES", "GIVES", "TRADES", "SPLITS", "SET", "HANDLES", "BECOMES", "NO_LONGER"),
    *(
        "TAKES_CONDITION",
        "SHOULD_BE",
        "WEARS_OFF",
        "CLEAR",
        "RISES",
        "FOUNDS",
        "DESCRIBE",
        "LORE",
        "LORE_KINDS",
        "TIED",
        "KIN",
    ),
    *(
        "TIED_TO_LORE",
        "OUT_OF",
        "OWES",
        "LORE_KIND",
        "ALWAYS",
        "UNOFFER",
        "PREPARING",
        "BRIEFING",
        "RETELLS",
        "IN_OR_OUT",
    ),
}
_FIRST_WORDS, _MOST_BESIDE_AN_ENDING = 9, 4


@cache
def _phrases(name: str) -> Phrases:
    phrases = Phrases()
    for tag, values in read_data(dict[str, dict[str, str]], "grammar", f"data/{name}.toml").items():
        for value, text in values.items():
            phrases.add(tag, value, text.split("|"))
    return phrases


def retagged(line: Line, phrases: str) -> Tagged:
    """A copy with the tags of one more file, so that the other grammars never meet them."""
    plain = line.tagged
    tagged = Tagged(plain.line, plain.words, plain.lone_die)
    tagged.cells = [dict(cell) for cell in plain.cells]
    for at, word in enumerate(tagged.words):
        for tag, value, end in _phrases(phrases).at(tagged.words, at):
            tagged.add(Span(tag, at, end, value, 10 * (end - at)))
        if word.kind == "word" and not lexicon().is_a(word, "small", "preposition"):
            tagged.add(Span("NOUN", at, at + 1))
    return tagged


def tagged_for(line: Line) -> Tagged:
    tagged = retagged(line, "notebook")
    for span in lore.spans(line.tagged, line.scope):
        tagged.add(span)
    for name in line.scope.wording.vocabulary.conditions:
        said = keys(name)
        for at in range(len(tagged.words)):
            if [word.key for word in tagged.words[at : at + len(said)]] == list(said):
                tagged.add(Span("AILMENT", at, at + len(said), name, 10 * len(said)))
    return tagged


def read(line: Line) -> Found:
    tagged = tagged_for(line)
    if _ends_the_session(tagged):
        return Scene("end_session")
    openers = _OPENERS | {"RECOUNTS"} if line.scope.state.talk.counted else _OPENERS
    if not any(span.tag in openers and span.start < _FIRST_WORDS for span in tagged.every):
        return None
    tree = parser("notebook/notebook").parse(tagged.cells)
    node = tree and tree.node()
    if not node or (
        line.asking.asked and node.name not in ("listing", "found", "describe", "jot", "retell")
    ):
        return None
    return _asking_only_for_cause(node, line)


def _asking_only_for_cause(node: Node, line: Line) -> Found:
    """Who is meant is worth a question only if an answer would make it one of these sentences."""
    try:
        return _READERS[node.name](node, line)
    except Unclear as unclear:
        asked = unclear.question
        hints = ({**line.hints, asked.about: value} for _, value in asked.options[:1])
        if not asked.options or any(
            _asking_only_for_cause(node, replace(line, hints=one)) for one in hints
        ):
            raise
        return None


def _ends_the_session(tagged: Tagged) -> bool:
    """Thanks and goodbyes may stand beside it, but no plan, question or denial."""
    if not (spans := tagged.spans("ENDS_SESSION")):
        return False
    said = {at for span in spans for at in range(span.start, span.end)}
    rest = [word for at, word in enumerate(tagged.words) if at not in said and word.kind != "mark"]
    led = any(tagged.key(span.start - 1) in ("the", "at", "by", "of", "to") for span in spans)
    unreal = any(
        word.key in ("not", "if", "before", "after", "when", "until", "might", "soon")
        for word in rest
    )
    spare = [word for word in rest if not lexicon().is_a(word, "small", "empty")]
    named = any("NAME" in cell for cell in tagged.cells)
    asked = tagged.says("?")
    return len(spare) <= _MOST_BESIDE_AN_ENDING and not (
        unreal or named or asked or (led and spare)
    )
