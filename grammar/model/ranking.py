"""Which reading of an open sentence to act on, if any, and which to suggest."""

import math
from dataclasses import replace
from functools import cache

from grammar.line import Line
from grammar.model import phrasings
from grammar.model.contenders import Contender, Contest
from grammar.model.gists import NOTHING
from grammar.model.standing import stands
from grammar.reading import Reading
from grammar.talk import Talk
from rules.core.vocabulary import read_data

# The confidence that it takes to change anything, by the setting "reading".
SURE = {"bold": 0.6, "normal": 0.78, "careful": 0.93}
SURE_TO_ANSWER, SURE_TO_REFUSE, LIKELY_MEANT = 0.5, 0.7, 0.15
WORTH_SUGGESTING, WORTH_SUGGESTING_BY_RULES, MOST_SUGGESTED = 0.08, 0.01, 2


@cache
def fitted() -> dict[str, float]:
    return read_data(dict[str, float], "grammar.model", "ranking.toml")


def contenders(line: Line, ruled: Reading) -> list[Contender]:
    """None, where the rules' reading stands whatever the model may say."""
    if not (line.model and line.frame and line.frame.clauses) or stands(line, ruled):
        return []
    if not (opinion := line.opinion):
        return []
    return Contest(line, Talk.of(line, line.frame), opinion, ruled).contenders()


def ranked(found: list[Contender], weights: dict[str, float]) -> list[Contender]:
    """The confidences sum to less than 1, by the chance that none of them is right."""
    odds = [
        math.exp(sum(weights.get(name, 0) * value for name, value in one.evidence.items()))
        for one in found
    ]
    for one, own in zip(found, odds, strict=True):
        one.confidence = own / (1 + sum(odds))
    return sorted(found, key=lambda one: -one.confidence)


def choose(line: Line, ruled: Reading) -> Reading:
    nerve = line.scope.system.setting(line.scope.state, "reading")
    settled = (line.forced or line.hints or nerve == "bold") and (ruled.actions or ruled.question)
    if settled or not (found := ranked(contenders(line, ruled), fitted())):
        return ruled
    if remembered := phrasings.recalled(line, found):
        return remembered
    if line.forced or line.hints:
        deeds = (one.reading for one in found if one.sort in ("deed", "asked"))
        return next(deeds, ruled)
    return verdict(found, SURE[nerve])


def verdict(found: list[Contender], sure: float) -> Reading:
    asked = (
        one for one in found if one.by_rules and one.sort == "asked" and one.chance >= LIKELY_MEANT
    )
    best = next(asked, found[0])
    harmless = best.sort in ("question", "asked", "refused")
    needed = SURE_TO_ANSWER if harmless else sure
    if best.reading.refusal and not best.by_rules:
        needed = SURE_TO_REFUSE
    if best.by_rules and not harmless and best.chance >= max(one.chance for one in found):
        needed -= 1 - sure  # each judge puts it first, so twice the doubt is borne
    if best.by_rules and best.sort == "asked":
        needed = 0
    if best.gist != NOTHING and best.confidence >= needed:
        return best.reading
    suggestions = [
        reading
        for one in found
        if one.confidence >= (WORTH_SUGGESTING_BY_RULES if one.by_rules else WORTH_SUGGESTING)
        for reading in ([one.reading] if one.reading.actions else one.reading.suggestions)
    ]
    talk = next(one.reading for one in found if one.gist == NOTHING)
    return replace(talk, actions=[], suggestions=suggestions[:MOST_SUGGESTED])
