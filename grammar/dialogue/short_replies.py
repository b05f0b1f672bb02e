"""A word or a number that answers what the assistant has just said."""

from dataclasses import replace

from grammar.cast.people import People
from grammar.line import Found, Line
from grammar.text.words import Word
from rules.core.actions import Choose
from rules.core.characters import Who
from rules.core.refusal import Refusal
from rules.core.state import Offer
from rules.solo.oracle import Oracle

_BARE_ANSWERS = {"accept": {"yes", "yeah", "yep", "sure", "fine"}, "refuse": {"no", "nope", "nah"}}
_LEADS = ("take", "offer", "option", "number", "pick")
_MOST_WORDS = 5


def _words(line: Line) -> list[Word]:
    return [word for word in line.tagged.words if word.kind != "mark"]


def likelihood(line: Line) -> Found:
    """It puts the question just noted to the oracle."""
    whole = (s for s in line.tagged.spans("LIKELY") if s.end - s.start >= len(_words(line)))
    if (likely := next(whole, None)) and (noted := line.scope.state.talk.narration):
        asked = line.read(noted, line.scope).actions
        question = asked[0] if asked and isinstance(asked[0], Oracle) else None
        return question and replace(question, likelihood=likely.value)
    return None


def yes_or_no(line: Line) -> Found:
    if line.tagged.line in ("a", "b"):
        raise Refusal(
            "No suggestion is open; each lasts until the next line. Type that line again."
        )
    state, said = line.scope.state, {word.key for word in _words(line)}
    fresh = said and not (state.talk.just_done or state.talk.narration)
    for offer in state.stage.offers[:2] if fresh else ():
        if said <= _BARE_ANSWERS.get(offer.choice.key, set()):
            return Choose(offer.owner, offer.choice, offer=offer.id)
    return None


def numbered(line: Line) -> Found:
    """As in "2", "take offer 2" and "2 to Will"."""
    words, offers = _words(line), line.scope.state.stage.offers
    while words[1:] and words[0].key in _LEADS:
        if words[0].key == "take" and words[1].kind != "word":
            return None  # "take 2" is damage
        words = words[1:]
    if line.tagged.says("+", "-") or not (words and words[0].text.isdigit()):
        return None
    if not 0 < words[0].number <= len(offers):
        return None
    offer, names = offers[words[0].number - 1], line.tagged.spans("NAME")
    if words[1:] and not (names and offer.needs and len(words) <= _MOST_WORDS):
        return None
    named = line.people.all(names[:1], "friend", [offer.owner]) if words[1:] else []
    who = named[0] if named else _taker(line.people, offer) if offer.needs else offer.choice.who
    return Choose(offer.owner, replace(offer.choice, who=who), offer.cost, offer.id)


def named(line: Line) -> Found:
    """A skill alone takes the offer that is about it, and asks for no roll."""
    whole = [s for s in line.tagged.spans("SKILL") if s.end - s.start == len(_words(line))]
    for offer in line.scope.state.stage.offers if whole else ():
        if offer.choice.skill == whole[0].value:
            return Choose(offer.owner, offer.choice, offer.cost, offer.id)
    return None


def _taker(people: People, offer: Offer) -> Who:
    if answered := people.state.cast.get(people.hints.get("taker", "")):
        return answered.who
    around = people.around([offer.owner])
    others = [one for one in around if one.ally] or around
    if len(others) != 1:
        people.ask("To whom?", "taker", others)
    return others[0].who
