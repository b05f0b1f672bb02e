"""The words that a written game gives the grammar."""

import re
from dataclasses import replace

from rules.core import tracks
from rules.core.story import FOE
from rules.core.vocabulary import Cue, Option, Unit, Use, Vocabulary
from rules.games import setup
from rules.games.effects import THEIRS, key_of
from rules.games.formulas import SKILL, STAT
from rules.games.game import TEMPLATE, Game, Move

MOVE = "move"
STRENGTHS = ("weak", "moderate", "boss")  # stand for a game's first, middle and last template
_ANY = Use(kind=MOVE, alone=MOVE)
# Every deed is some move. Which one is settled by the moves' own sentences, afterwards.
_DEEDS = (
    "luck attack melee ranged defend brace protect trick body endure drive notice know craft wild "
    "magic coax perform press lie sneak steal"
)
_OWN = "a/an/the/his/her/their/my/your/some?"
_MANNERS: dict[str, tuple[str, ...]] = {
    setup.ADVANTAGE: ("with/at/has/gets/take? advantage/adv",),
    setup.DISADVANTAGE: ("with/at/has/gets/take? disadvantage/disadv",),
}


def phrase(label: str) -> str:
    """As it is said in a sentence: "Face a Foe" is also "faces the foe"."""
    first, *rest = re.findall(r"[^\W_]+(?:'s)?", label.lower()) or ["-"]
    said = [_OWN if word in _OWN[:-1].split("/") else word.replace("'", " '") for word in rest]
    return " ".join([f"{first}~", *said])


def _cues(game: Game) -> dict[str, Cue]:
    def of_move(move: Move) -> Cue:
        stats = {name: when or game.stats.get(name, "") for name, (_, when) in move.stats.items()}
        use = Use(move.skill, MOVE, MOVE, move.name)
        return Cue(use, move.when, move.examples, tuple(stats.items()))

    paired = setup.needs(game.move(None)) >= {STAT, SKILL}
    stats = tuple(game.stats.items()) if paired else ()
    cues = {name: of_move(move) for name, move in game.moves.items()}
    used = {move.skill for move in game.moves.values()}
    for name, about in game.skills.items() if game.rolls else ():
        cues |= {} if name in used else {name: Cue(Use(name, MOVE, MOVE), about, stats=stats)}
    alone = {
        name: Cue(Use(None, MOVE, MOVE, None, name), about) for name, about in game.stats.items()
    }
    return cues or (alone if game.rolls else {})


def _options(game: Game) -> dict[str, Option]:
    moves = game.moves.values()
    tables = [move.outcomes for move in moves] + [roll.outcomes for roll in game.rolls.values()]
    outcomes = [one for among in tables for one in among.values()]
    found = {
        key_of(label): Option((phrase(label.partition(":")[0].partition(",")[0]),))
        for outcome in (*outcomes, *(move.always for move in moves))
        for label in (*outcome.choose, *outcome.instead)
    }
    for boost in (boost for roll in game.rolls.values() for boost in roll.boosts):
        said = tuple(map(phrase, (boost.name, *boost.words)))
        key = key_of(boost.name)
        found[key] = Option(said, riding=True, theirs=key + THEIRS)
    return found


def _units(game: Game, purse: str) -> dict[str, Unit]:
    units = {}
    for name, gauge in sorted(game.gauges.items(), key=lambda one: one[0] != purse):
        unit = tracks.unit(name, *map(phrase, gauge.words), points=gauge.resource)
        units[name] = replace(unit, changes_hands=gauge.resource)
    taken = {
        word for unit in units.values() for said in unit.words for word in re.findall(r"\w+", said)
    }
    plain = "/".join(word for word in ("damage", "dmg", "harm") if word not in taken)
    return units | ({"@damage": Unit(rises=True, words=(plain,))} if plain else {})


def vocabulary(game: Game, purse: str, settings: tuple[str, ...]) -> Vocabulary:
    plays = bool(game.rolls or game.moves)
    meanings = dict.fromkeys(_DEEDS.split(), _ANY) if plays else {}
    unarmed = {"melee.unarmed": Use(kind=MOVE, alone=MOVE, manner="unarmed")} if plays else {}
    kinds: dict[str, tuple[str, ...]] = {
        kind: (f"{kind}/{kind}s",) for kind in (*game.traits, "weapon")
    }
    kinds |= {name: (*kinds[name], *map(phrase, kind.words)) for name, kind in game.traits.items()}
    return Vocabulary(
        plain_roll=MOVE,
        move_roll=MOVE,
        skills=dict.fromkeys((*game.stats, *game.skills), ()),
        open_skills=game.open_stats,
        numbers={name: (phrase(name),) for name in game.values},
        own_kinds=(),
        aims=any(move.hurts or move.thread == FOE for move in game.moves.values()),
        paid_reroll=next(
            (key_of(b.name) for roll in game.rolls.values() for b in roll.boosts if not b.total), ""
        ),
        lone_die="roll",
        fallback=_ANY if plays else None,
        meanings=meanings | unarmed,
        moves={name: (phrase(name),) if " " in name else () for name in game.moves},
        manners=_MANNERS if plays else {},
        difficulties=game.difficulties,
        units=_units(game, purse),
        options=_options(game),
        trait_kinds=kinds | ({TEMPLATE: ()} if game.templates else {}),
        templates={name: (phrase(name),) for name in (*game.templates, *STRENGTHS)},
        settings=settings,
        terms=(*map(phrase, game.topics), "move/moves"),
        costly_kinds=tuple(name for name, kind in game.traits.items() if kind.boost),
        cues=_cues(game),
        conditions=tuple(game.conditions),
    )
