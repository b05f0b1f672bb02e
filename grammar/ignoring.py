"""Words beside a deed that came to nothing, which the reply owns up to."""

from collections.abc import Iterator

from grammar.extras import Extras
from grammar.lexicon import lexicon
from grammar.parts import Part


def ignored(extras: Extras, used: frozenset[int], *, armed: bool) -> Iterator[str]:
    """With, using and despite phrases that came to nothing."""
    tagged = extras.frame.tagged
    yield from (tagged.text(span.start, span.end) for span in extras.their_manners())
    for part in extras.counted:
        plain = set(part.clause.plain)
        for at in sorted(plain):
            end = at + 1
            while end in plain and (
                end == at + 1 or "PREP" not in tagged.cells[end] or tagged.words[end].key == "of"
            ):
                end += 1
            said = [
                word for word in tagged.words[at + 1 : end] if not lexicon().is_a(word, "small")
            ]
            accounted = any(
                w.start in used or (armed and lexicon().is_a(w, *lexicon().ARMS, "improvised"))
                for w in said
            )
            leads = tagged.words[at].key in (
                "with",
                "using",
                "despite",
                "invoking",
                "exploiting",
            )
            if leads and said and (not accounted or any(word.capital for word in said)):
                yield tagged.text(at, end)
        yield from _stray_numbers(extras, part, armed=armed)
        for mention in part.clause.named:
            if mention.stranger and mention.prep in ("with", "despite"):
                yield tagged.text(mention.start, mention.end)
        verb = part.clause.verb
        if (
            verb
            and tagged.words[verb].key == "using"
            and not (part.clause.traits or extras.skills_in(part))
        ):
            yield tagged.text(verb, part.clause.end)


def _stray_numbers(extras: Extras, part: Part, *, armed: bool) -> Iterator[str]:
    line, difficulty = extras.frame.tagged, extras.difficulty()
    for amount in part.clause.amounts:
        at = amount.start
        figure = line.words[at].text.isdigit() and amount.number != difficulty
        meant = amount.lone or line.has(at - 1, "TERM") or line.has(at + 1, "TERM")
        if armed and amount.sign > 0 and line.key(at + 2) in ("damage", "dmg"):
            yield line.text(at, at + 3)
        elif (figure and meant and not amount.unit) or (amount.dice and not armed):
            yield line.text(max(at - 1, part.clause.start), min(at + 2, part.clause.end))
