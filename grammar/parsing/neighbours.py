"""Tags that a word's neighbours rule out. Each function says whether one tag is unlikely."""

from collections.abc import Iterator

from grammar.cast.scope import Scope
from grammar.parsing.tagged import CLOSED, Tagged
from grammar.text import english
from grammar.text.lexicon import lexicon

BEFORE_GERUNDS = ("remember", "recall", "regret", "imagine", "consider", "debate", "avoid", "quit")
_CLOSERS = ("lol", "lmao", "please", "obviously", "actually", "sorry", "honestly")
_OPENERS = ("NAME", "PRONOUN", "DET", "TRAIT", "AUX", "CALL", "SIGN", "SKILL", "LEVEL", "DC")
_NUDGES = ("up", "down", "less", "take", "knock", "dock")  # modifiers only after a pause
_ORDINALS = ("first", "next", "right", "other")


def unlikely(line: Tagged, at: int, scope: Scope) -> Iterator[str]:
    cell = line.cells[at]
    tests = {"FILLER": _no_filler, "AUX": _no_auxiliary, "JOINT": _no_joint, "PRONOUN": _nobody}
    yield from (tag for tag, rules_out in tests.items() if tag in cell and rules_out(line, at))
    if (prep := cell.get("PREP")) and prep.value == "with" and _leans_on_someone(line, at):
        yield "PREP"
    if _describes(line, at):
        yield from ("VERB", "GERUND", "PARTICIPLE")
    yield from _of_small_words(line, at)
    if cell.keys() & {"MOVE", "TRAIT"}:
        yield from _of_moves_and_traits(line, at, scope)


def _of_small_words(line: Tagged, at: int) -> Iterator[str]:
    key = line.key(at)
    if key == "'s" and line.key(at + 1):
        yield from _owns_or_is(line, at)
    if key == "off" and not (line.breaks(at + 1) or line.key(at + 1) == "for"):
        yield "OFF"
    if key in _NUDGES and not (line.breaks(at - 1) and at):
        yield "BONUS"
    if key == "add" and line.key(at + 2) == "to" and not line.has(at + 2, "BONUS"):
        yield "BONUS"  # "add 2 to her stress"
    if not at and key == "no" and line.has(1, "SIGN"):
        yield "MARK"  # "no +3" opens a correction
    if key == "her":
        yield from ("OWN", "DET") if _her_stands_alone(line, at) else ("PRONOUN",)
    if key == "-" and _no_sign(line, at):
        yield "SIGN"


def _of_moves_and_traits(line: Tagged, at: int, scope: Scope) -> Iterator[str]:
    trait, listed = line.cells[at].get("TRAIT"), scope.wording.vocabulary.catalogue
    if trait and line.has(at, "SKILL") and line.has(trait.end, "CALL"):
        yield "TRAIT"
    if trait and line.key(at - 1) == "with" and not line.has(at - 2, "CALL"):
        yield "MOVE"
    if _ordinary(line, at):
        yield "MOVE"
        if trait and trait.end == at + 1 and trait.value.traits[0][1].name in listed:
            yield "TRAIT"


def _gerund(line: Tagged, at: int) -> bool:
    return at < len(line.words) and "ing" in line.words[at].lemmas.values()


def _nobody(line: Tagged, at: int) -> bool:
    """As in "one of those hits" and "looks all around"."""
    pronoun = line.cells[at]["PRONOUN"]
    if line.key(pronoun.end - 1) in ("round", "around"):
        return not line.ends(at, "CALL", "UNIT", "SKILL")
    return pronoun.value == "either" and line.has(pronoun.end, "UNIT")


def _leans_on_someone(line: Tagged, at: int) -> bool:
    end = line.cells[at]["PREP"].end
    name = line.cells[end].get("NAME") if line.key(end) else None
    return line.key(at).endswith("ing") and name is not None and line.key(name.end) != "'s"


def _describes(line: Tagged, at: int) -> bool:
    """As in "slashing damage" and "sends an arrow whistling"."""
    if not (at and _gerund(line, at)):
        return False
    counted = line.has(at + 1, "UNIT") and (line.key(at - 1) == "of" or line.has(at - 1, "NUMBER"))
    return counted or lexicon().is_a(line.words[at - 1], "missile")


def _no_filler(line: Tagged, at: int) -> bool:
    end = line.cells[at]["FILLER"].end
    opening = line.breaks(at - 1) or line.ends(at, "FILLER", "JOINT")
    if not (opening or (line.breaks(end) and line.key(at) in _CLOSERS)):
        return True
    # "no merit", "wait tables"
    anew = line.breaks(end) or line.has(
        end, *CLOSED, "NAME", "FILLER", "MARK", "ORDER", "DC", "EDIT"
    )
    termed = line.has(end, "SKILL", "SORT", "CALL", "UNIT", "TRAIT", "SIGN")
    return line.key(at) in ("no", "wait") and end == at + 1 and (termed or not anew)


def _no_auxiliary(line: Tagged, at: int) -> bool:
    word, aux = line.words[at], line.cells[at]["AUX"]
    if word.among(*BEFORE_GERUNDS) and aux.end == at + 1 and aux.value in ("unreal", "not"):
        return not _gerund(line, at + 1)
    if line.key(aux.end - 1) == "at" and line.has(aux.end + line.has(aux.end, "DET"), "NAME"):
        return True  # to take a shot at someone is no mere try
    if word.among("keep") and aux.end == at + 1:
        return not any(line.key(at + step).endswith(("ing", "in")) for step in (1, 2))
    if word.key in ("have", "has") and aux.end == at + 1 and line.has(at + 1, "ONE"):
        return not (word.key == "have" and line.ends(at, "NAME"))
    if word.key == "not" and line.ends(at, "NAME") and line.has(at + 1, "NAME"):
        return True
    if word.among("threaten") and line.says("unless"):
        return True  # a threat with its terms is a deed
    if word.key in ("both", "all", "each"):
        return line.key(at + 1).endswith("s")
    return word.key == "then" and not line.ends(at, "NAME", "PRONOUN", "AUX")


def _no_joint(line: Tagged, at: int) -> bool:
    key = line.key(at)
    if key == "so":
        joins = line.breaks(at + 1) or line.has(at + 1, *_OPENERS) or line.kind(at + 1) == "number"
        return bool(at) and not joins and line.key(at + 1) not in ("give", "roll", "make", "take")
    if (key, line.key(at + 1)) == ("after", "that"):
        return line.key(at + 2) in lexicon().nouns
    return key in ("should", "once") and not line.breaks(at - 1)


def _her_stands_alone(line: Tagged, at: int) -> bool:
    if at and line.words[at - 1].among("call") and line.capital(at + 1):
        return True
    before_a_noun = not line.breaks(at + 2) and not line.has(at + 2, *CLOSED)
    if line.key(at + 1) in _ORDINALS and before_a_noun:
        return False
    followed = line.has(at + 1, *CLOSED, "MARK", "SIGN", "LEVEL")
    return followed or line.breaks(at + 1) or line.kind(at + 1) == "number"


def _no_sign(line: Tagged, at: int) -> bool:
    word = line.words[at]
    spaced = bool(line.key(at + 1)) and line.words[at + 1].start > word.end
    ranged = line.kind(at - 1) == "number" and line.words[at - 1].end == word.start
    return (spaced and not line.has(at - 1, "DICE")) or (
        ranged and not line.ends(at, "NAME", "LONE")
    )


def _ordinary(line: Tagged, at: int) -> bool:
    """A one-word move or ability, such as Light, is mostly just a word."""
    move = line.cells[at].get("MOVE")
    if move and line.has(at, "PREP") and line.has(at - 1, "BE"):
        return True  # "the tank is under pressure"
    if (move and move.end > at + 1) or line.capital(at) or not english.is_english(line.key(at)):
        return False
    used = at and line.words[at - 1].among("use", "with", "invoke", "buy", "learn", "does", "work")
    listed = line.breaks(at + 1) or line.key(at + 1) == "and"
    used = used or (listed and line.key(at - 1) in ("has", "have", "gains", "and"))
    led = line.has(at - 1 - line.has(at - 1, "DET"), "CALL", "SORT")
    alone = at and line.breaks(at - 1) and line.breaks(at + 1)
    # "vey barrier on imani"
    terse = line.ends(at, "NAME") and (line.breaks(at + 1) or line.has(at + 1, "PREP", "NAME"))
    return not (used or led or alone or terse or line.has(at + 1, "CALL", "SORT"))


def _owns_or_is(line: Tagged, at: int) -> tuple[str, ...]:
    """Whether "'s" owns what follows, or stands for "is"."""
    after = line.words[at + 1]
    small = line.has(at - 1, "PRONOUN", "ASKS") or line.key(at - 1) in ("that", "there", "here")
    if small and not line.ends(at, "NAME"):
        return ("POSS",)
    if (trait := line.cells[at + 1].get("TRAIT")) and trait.end > at + 2 and trait.value.whole:
        return ("AUX", "BE")
    adverb = after.key.endswith("ly") and not lexicon().is_a(after, "part", "person")
    if adverb or line.has(at + 1, "DET", "PREP", "AUX"):
        return () if after.key in _ORDINALS else ("POSS",)
    owner = next((span.start for span in line.spans("NAME") if span.end == at), 0)
    owner -= line.has(owner - 1, "DET")
    if owner and line.ends(owner, "PREP") and not line.has(owner - 1, "JOINT"):
        return ("AUX", "BE")
    verbal = set(after.lemmas.values()) & {"ing", "ed", "participle", "past"}
    return () if verbal and after.key not in lexicon().nouns else ("AUX", "BE")
