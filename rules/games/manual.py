"""What a written game says of itself: rule topics, help, a demo, and guided creation."""

from collections.abc import Iterator
from itertools import cycle, islice

from rules.core.roles import Demo, GuideStep, Topic
from rules.core.telling import listed, signed
from rules.games import setup
from rules.games.formulas import PROGRESS
from rules.games.game import Game, Gauge, Move, Outcome, Results, Roll


def _told(name: str, outcome: Outcome) -> Iterator[str]:
    def effects(results: Results) -> str:
        return f" ({', '.join(one.written for one in results)})" if results else ""

    options = [label + effects(some) for label, some in (outcome.choose | outcome.instead).items()]
    choice = f" Choose{f' {outcome.picks}' * (outcome.picks > 1)}: {'; '.join(options)}."
    if text := (outcome.text + effects(outcome.effects) + choice * bool(options)).strip():
        yield f"{name.capitalize()}: {text}" if name else text


def _roll(roll: Roll) -> Iterator[str]:
    challenge = roll.challenge and f"{len(roll.challenge)}d{roll.challenge[0]}"
    terms = {
        "under": roll.under,
        "against a difficulty, usually": roll.difficulty,
        "against someone's": roll.opposed,
        "and count the dice that it beats among": challenge,
    }
    yield ", ".join(
        [f"Roll {roll.dice}", *(f"{how} {what}" for how, what in terms.items() if what)]
    )
    yield "; ".join(f"{band.written}: {outcome}" for band, outcome in roll.bands)
    for name, outcome in roll.outcomes.items():
        yield from _told(name, outcome)
    for one in roll.specials:
        yield from _told(one.written, Outcome(one.text or one.outcome, one.effects))
    for boost in roll.boosts:
        does = f"the total becomes {boost.total}" if boost.total else "throw again"
        yield from _told(boost.name, Outcome(does, boost.effects))


def _move(move: Move) -> Iterator[str]:
    yield from [f"When {move.when.rstrip('.')}."] * bool(move.when)
    if move.roll:
        using = " and ".join(filter(None, [listed(move.stats, "or"), move.skill]))
        dice, bands = islice(_roll(move.roll), 2)
        yield f"{dice}{f', with {using}' * bool(using)}. {bands}."
    for name, outcome in {"": move.always, **move.outcomes}.items():
        yield from _told(name, outcome)


def _gauge(gauge: Gauge) -> str:
    facts = {
        f"boxes worth {listed(gauge.worths)}": gauge.worths,
        f"starts at {gauge.start}": gauge.start,
        f"at most {gauge.most}": not gauge.worths and not gauge.most.written.startswith("1000"),
        f"at least {gauge.least}": gauge.least,
        "out when it is empty": gauge.vital,
        f"refills each {gauge.refills}": gauge.refills,
        f"more comes off {gauge.overflow}": gauge.overflow,
    }
    kind = "A resource" if gauge.resource else "A track"
    return "; ".join([kind, *(text for text, holds in facts.items() if holds)]) + "."


_HOUSE = (
    "Advantage throws one more die and drops the worst; disadvantage drops the best. In a pool "
    "whose size is a stat, they add a die or take one away."
)


def topics(game: Game) -> list[Topic]:
    found = [Topic(title, (text,), (title.lower(),)) for title, text in game.topics.items()]
    found += [Topic(name, tuple(_move(move))) for name, move in game.moves.items()]
    rolls = [line for roll in game.rolls.values() for line in _roll(roll)]
    moves = [f"{move.name}: {move.when}".rstrip(": ") for move in game.moves.values()]
    found += [Topic("Rolls", tuple(rolls), ("roll", "dice", "advantage"), _HOUSE)] * bool(rolls)
    found += [Topic("Moves", tuple(moves), ("move",))] * bool(moves)
    found += [Topic(name, (_gauge(gauge),)) for name, gauge in game.gauges.items()]
    found += [Topic(name, (f"It is {formula}.",)) for name, formula in game.values.items()]
    rated = (game.stats | game.skills).items()
    found += [Topic(name, (f"For: {about}.",)) for name, about in rated if about]
    for name, one in game.conditions.items():
        facts = [one.text, f"{signed(one.modifier)} on rolls." * bool(one.modifier)]
        facts.append(f"{one.blocks.capitalize()} cannot rise." * bool(one.blocks))
        found.append(Topic(name, (" ".join(filter(None, facts)) or "A condition.",)))
    return [*found, Topic("This game", (game.credit or game.name,), ("game", "credit"))]


def _rated(game: Game, *numbers: int) -> str:
    ratings = zip([*game.stats, *game.skills][:6], cycle(numbers), strict=False)
    return (" with " + ", ".join(f"{name} {n}" for name, n in ratings)).removesuffix(" with ")


def _rolls(game: Game) -> list[str]:
    plain = (move for move in game.moves.values() if move.roll and not move.thread)
    names = [move.name for move in plain if PROGRESS not in setup.needs(move)]
    names = names[:2] + [*game.skills, *game.stats][:1] if game.rolls else []
    return [f"Ines rolls {name}" for name in names] or ["Ines rolls 2d6"]


def demo(game: Game) -> Demo:
    template = "moderate" * bool(game.templates)
    lines = (
        f"new pc Mr. Billingsley (he){_rated(game, 2, 1, 3, 1, 2)}",
        f"new pc Ines Calloway (she){_rated(game, 3, 2, 1, 2, 1)}",
        f"new {template} npc Ugly Lucy (she)".replace("  ", " "),
        *["everyone has a harm track with 6 boxes"] * (not game.gauges),
        "new scene: The night ferry",
        "Fog lies on the estuary, and Ugly Lucy is sitting on a crate that knocks.",
    )
    deed = ["Billingsley climbs onto the wheelhouse"] * bool(game.moves)
    return Demo(lines, (*deed, _rolls(game)[0], "is the crate locked? (likely)"))


def examples(game: Game) -> dict[str, tuple[str, ...]]:
    rolls, gauges = _rolls(game), game.gauges.values()
    points = [f"Ines takes 1 {one.name}" for one in gauges if not one.resource][:1]
    points += [f"Ines gains 1 {one.name}" for one in gauges if one.resource][:1]
    points += ["Ines has a nerve track with 4 boxes", "Ines loses 1 nerve"]
    stat = f"+{next(iter(game.stats))}" if game.stats else ""
    kind, rank = next(iter(game.progress.kinds), ""), game.progress.usual
    threads = (f"new {rank} {kind}: find the idol", "progress on the idol") * bool(kind)
    asked = [f"what are the odds if {rolls[0]}?", "what moves are there?"] * bool(game.moves)
    return {
        "rolls": (*rolls, *threads),
        "corrections": (rolls[0], "actually with +1" if game.rolls else "again", "scratch that"),
        "points": tuple(points),
        "characters": (f"new pc Ada Finch (she){_rated(game, 2, 1)}", "add two deckhands"),
        "fights": ("roll initiative", "next", "status", "the fight is over"),
        "questions": (*asked, "how is Billingsley doing?"),
        "house": (
            f"new move Haggle: roll 2d6{stat}, 10+ a bargain, 7-9 a fair price, when you barter",
            "Ines rolls Haggle",
        ),
    }


def guide(game: Game) -> list[GuideStep]:
    steps: list[GuideStep] = []
    for title, names in (("Stats", game.stats), ("Skills", game.skills)):
        if names:
            hint = f" {game.creation}" * (bool(game.creation) and not steps)
            question = f"{title}, as in “{next(iter(names))} 2”. From: {', '.join(names)}.{hint}"
            steps.append(GuideStep(question, "{name} has {answer}"))
    for kind in game.traits:
        steps.append(GuideStep(f"One {kind}, in a few words.", f'{{name}} has {kind} "{{answer}}"'))
    free = GuideStep("Any numbers, as in “Strength 3, Luck 1”.", "{name} has {answer}")
    return steps or [free]
