"""Answers to rules questions, made from the data that the engine plays by."""

from dataclasses import replace
from itertools import pairwise

from rules.core.edits import OwnAbility
from rules.core.roles import Topic
from rules.core.state import State
from rules.core.telling import listed, signed
from rules.qd import book
from rules.qd.book import BOOK, SETTINGS


def topics(state: State) -> list[Topic]:
    values = {name: book.setting(state, name) for name in SETTINGS}
    written = [
        replace(
            topic,
            lines=tuple(line.format_map(values) for line in topic.lines),
            house=topic.house.format_map(values),
        )
        for topic in BOOK.topics
    ]
    return [_results(), _difficulties(state), *written, *_tables(state), *_abilities(state),
            *_skills(state), _enemies(state)]  # fmt: skip


def _results() -> Topic:
    lines = []
    for band, above in pairwise([*BOOK.bands, None]):
        assert band
        top = above.least - 1 if above and above.least else None
        span = f"{band.least} to {top}" if band.least and top else f"{band.least or top}"
        span += "" if band.least and top else " or more" if band.least else " or less"
        lines.append(f"{span}: {band.outcome}, {band.text}")
    words = ("result", "outcome", "mean", "succeed", "success", "narrow", "total", "band")
    return Topic("Results", tuple(lines), (*words, "narrow failure", "epic fail", "results table"))


def _difficulties(state: State) -> Topic:
    line = ", ".join(f"{name} {number}" for name, number in BOOK.difficulties.items())
    house = f"With none stated and no opponent, it is {book.setting(state, 'default difficulty')}."
    words = ("difficulty", "dc", "target number", *BOOK.difficulties)
    return Topic("Difficulties", (f"{line}; any number between will do.",), words, house)


def _enemies(state: State) -> Topic:
    sizes = (f"{name}: {t['stress']} stress, {t['harm']} harm" for name, t in BOOK.enemies.items())
    lines = (*sizes, "A minor NPC can have one static difficulty in place of skills.")
    house = f"An NPC made without tracks has {book.setting(state, 'NPC stress')} stress."
    return Topic("Enemies", lines, ("enemy", "npc", "static", "mook", *BOOK.enemies), house)


def _tables(state: State) -> list[Topic]:
    found = []
    for key, table in BOOK.tables.items():
        texts = [book.entry_text(state.house, key, n + 1) for n in range(len(table.entries))]
        rows = tuple(f"{number}. {text}" for number, text in enumerate(texts, 1))
        words = (*table.words, *(f"{word} table" for word in table.words))
        found.append(Topic(f"{table.title} table", rows, words))
        if key not in ("problem", "goody"):
            pairs = zip(table.entries, rows, strict=True)
            found += [Topic(name, (f"{table.title} {row}",)) for (name, _), row in pairs]
    return found


def _abilities(state: State) -> list[Topic]:
    found = []
    for name, facts in BOOK.abilities.items():
        needs = [f"{skill} {level}" for skill, level in facts.needs.items()]
        needs += [facts.after] if facts.after else []
        found.append(Topic(name, (facts.text, *([f"Needs {listed(needs)}."] if needs else []))))
    own = [Topic(name, (), house=describe(one)) for name, one in state.house.abilities.items()]
    names = ", ".join(dict.fromkeys(topic.title for topic in found + own))
    lines = (f"A new PC usually has two of: {names}.",)
    return [*own, *found, Topic("Special abilities", lines, ("ability", "special ability"))]


def describe(own: OwnAbility) -> str:
    gives = [signed(own.bonus)] if own.bonus else []
    gives += [f"+{own.dice}"] if own.dice else []
    gives += [f"{signed(own.damage_steps)} damage die size"] if own.damage_steps else []
    text = f"{listed(gives)} on {listed(own.skills) or 'any skill'}"
    text += f", for {own.cost} AP a roll" if own.cost else ""
    needs = listed(f"{skill} {level}" for skill, level in own.requires.items())
    return f"{text}. Needs {needs}." if needs else f"{text}."


def _skills(state: State) -> list[Topic]:
    found = []
    for name, like in book.skills(state.house).items():
        facts = BOOK.skills.get(like)
        met_by = book.in_campaign(state.house, facts.met_by if facts else None)
        text = facts.text if facts else "this campaign's own"
        found.append(Topic(name, (f"{name}: {text}" + (f"; met by {met_by}" if met_by else ""),)))
    return [*found, Topic("Skills", tuple(topic.lines[0] for topic in found), ("skill list",))]
