"""What a blow is struck with: a weapon on the sheet, something to hand, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grammar.deeds.intent import Intent
from grammar.deeds.invoking import Invoking
from grammar.deeds.senses import PHRASE_FIT, hurts
from grammar.parsing.frames import Amount
from grammar.parsing.tagged import Tagged
from grammar.text.lexicon import Sense, lexicon
from grammar.text.words import Word
from rules.core.actions import Attempt, Invoked
from rules.core.characters import Trait, Who
from rules.core.dice import Pool
from rules.core.notation import Piece

_LARGEST_DAMAGE_DIE = 12
_REACHES = {
    "ranged": ("gun", "missile"),
    "melee": ("blade", "club", "improvised"),
    "melee.unarmed": ("fist",),
}


@dataclass(frozen=True)
class Armed:
    sense: Sense | None
    traits: list[Invoked]
    manners: list[str]


def by_weapon(sense: Sense, reach: str | None, words: list[Word]) -> Sense:
    """A plain "attacks" or "hits" takes its meaning from the weapon."""
    if (
        sense.meaning == "melee"
        and (sense.strength == "does" or sense.fit < PHRASE_FIT)
        and reach == "ranged"
    ):
        return replace(sense, meaning="ranged")
    if sense.meaning not in ("attack", "melee.hit"):
        return sense
    if any(word.key in ("butt", "stock") for word in words):
        return replace(sense, meaning="melee.club")
    said = (
        meaning
        for word in words
        for meaning, classes in _REACHES.items()
        if lexicon().is_a(word, *classes)
    )
    meaning = "magic.attack" if reach == "magic" else reach or next(said, None)
    return replace(sense, meaning=meaning) if meaning else sense


def armed(intent: Intent, actor: Who, traits: list[Invoked]) -> Armed:
    sense = intent.sense
    arms = [one for one in traits if one.trait.kind == "weapon"]
    others = [one for one in traits if one not in arms]
    if not (sense and hurts(sense)):
        return Armed(sense, others if intent.under("defend") else traits, [])
    arms = [] if _brings_its_own(intent) else arms or _drawn(intent, actor)
    arms = _described(intent, actor) or arms
    words = intent.extras.content(asides=False)
    reaches = (tag for one in arms for tag in one.trait.tags if tag in (*_REACHES, "magic"))
    sense = by_weapon(sense, next(reaches, None), words)
    shot = sense.under("ranged") and not sense.under("ranged.throw")
    wrong = "ranged" if sense.under("melee") else "melee" if shot else None
    fit = [one for one in arms if wrong not in one.trait.tags]
    manners = _manners(intent, actor, sense, named=bool(arms), fit=bool(fit))
    return Armed(sense, others + fit, manners)


def _manners(intent: Intent, actor: Who, sense: Sense, *, named: bool, fit: bool) -> list[str]:
    """`named` says that the blow has a weapon, and `fit` that it is one for such a blow."""
    words = intent.extras.content(asides=False)
    makeshift = any(lexicon().is_a(word, "improvised") for word in words)
    held = {one for one in intent.people.state[actor].all_of("weapon") if "melee" in one.tags}
    disarmed = held and held <= set(Invoking(intent.extras).dropped()) and not sense.under("ranged")
    manners = {
        "armed": sense.meaning in ("melee", "melee.club") and not makeshift,
        "improvised": not fit and sense.under("melee", "ranged.throw") and (makeshift or named),
        "unarmed": not fit and (disarmed or sense.under("melee.unarmed")) and not makeshift,
    }
    return [manner for manner, holds in manners.items() if holds]


def is_bonus(line: Tagged, amount: Amount) -> bool:
    return amount.sign > 0 and line.key(amount.start + 2) in ("damage", "dmg")


def with_stated_damage(intent: Intent, blow: Attempt) -> Attempt:
    """As in "…, d8", "for 2d6+1 damage" and "+2 damage"."""
    line = intent.frame.tagged
    if blow.kind != "attack" or not intent.people.scope.wording.vocabulary.damage_dice:
        return blow
    for amount in (one for part in intent.extras.counted for one in part.clause.amounts):
        dice, bonus = _plain_sum(amount.dice)
        if amount.number and is_bonus(line, amount):
            blow = replace(blow, damage_bonus=blow.damage_bonus + amount.number)
        elif dice and max(dice.sides) <= _LARGEST_DAMAGE_DIE:
            blow = replace(blow, damage=dice, damage_bonus=blow.damage_bonus + bonus)
    return blow


def _plain_sum(pieces: Sequence[Piece]) -> tuple[Pool, int]:
    """No dice, unless they are only added up."""
    dice, bonus = Pool(), 0
    for piece in pieces:
        if piece.op == "d" and not piece.doings:
            dice += Pool.of(piece.count, max(piece.sides, 1))
        elif piece.op == "n":
            bonus += piece.count
        elif piece.op != "+":
            return Pool(), 0
    return dice, bonus


def _described(intent: Intent, actor: Who) -> list[Invoked]:
    """As in "with a d8 pistol": a weapon for this blow alone."""
    line = intent.frame.tagged
    for amount in (one for part in intent.extras.counted for one in part.clause.amounts):
        after = line.words[amount.start + 1 : amount.start + 3]
        weapon = next((word for word in after if lexicon().is_a(word, *lexicon().ARMS)), None)
        if len(amount.dice) == 1 and weapon:
            dice = Pool.of(amount.dice[0].count, max(amount.dice[0].sides, 1))
            reach = "ranged" if lexicon().is_a(weapon, "gun", "missile") else "melee"
            return [Invoked(actor, Trait("weapon", weapon.text, dice=dice, tags=(reach,)))]
    return []


def _drawn(intent: Intent, actor: Who) -> list[Invoked]:
    """The actor's weapon where it served as the verb, or was drawn earlier in the line."""
    clauses = [part.clause for part in intent.deed.parts if not part.denied]
    return [
        Invoked(actor, trait)
        for span in intent.frame.tagged.spans("TRAIT")
        if any(clause.start <= span.start < clause.end for clause in clauses)
        for owner, trait in span.value.traits
        if owner == actor.id and trait.kind == "weapon" and span.value.whole
        if trait not in Invoking(intent.extras).dropped()
    ][:1]


def _brings_its_own(intent: Intent) -> bool:
    """The blow names something that is on no sheet, so a weapon mentioned earlier is not it."""
    clause = intent.main.clause
    earlier = any(
        part.clause.traits and part.clause.headed and part.clause.start < clause.start
        for part in intent.deed.parts
    )
    with_other = any(intent.frame.words[at].key == "with" for at in clause.plain)
    return earlier and with_other and not clause.armed
