"""Putting a line's outcome into words: the reading, the arithmetic, what changed, what is open."""

from collections.abc import Iterable, Sequence

from assistant.table.playing import Done
from assistant.table.reply import Reply, rolls_in
from assistant.text import shortened
from grammar.reading import Question, Reading
from grammar.text.words import keys
from rules.core.actions import Action, Attempt, Note
from rules.core.characters import Who
from rules.core.edits import Create
from rules.core.records import Json
from rules.core.state import Offer, State
from rules.core.system import System
from rules.core.telling import Told, counted, listed
from rules.solo.oracle import Divined, Oracle


def fields(system: System, state: State, actions: Iterable[Action]) -> list[Json]:
    return [system.fields(state, action) for action in actions]


def offer(number: int, one: Offer, unit: str) -> str:
    unit = unit.removesuffix("s") if one.cost == 1 and " " in unit else unit
    return f"({number}) {one.label}" + (f", {one.cost} {unit}" if one.cost else "")


def offers(system: System, state: State, steps: Iterable[str] | None = None) -> list[Told]:
    """A line for each owner and roll. With `steps`, only theirs, and no minor ideas."""
    wanted = None if steps is None else set(steps)
    groups: dict[tuple[Who, str], list[tuple[int, Offer]]] = {}
    for number, one in enumerate(state.stage.offers, 1):
        if wanted is None or one.step in wanted:
            groups.setdefault((one.owner, one.step), []).append((number, one))
    lines = []
    for (owner, step), own in groups.items():
        several = sum(other == owner for other, _ in groups) > 1
        whose = state[owner].name + (_facing(state, owner, step) if several else "")
        shown = [offer(n, one, system.purse) for n, one in own if wanted is None or not one.minor]
        if wanted is None:
            lines += [Told("offer", f"{whose}: {text}") for text in shown]
        elif shown or state[owner].pc:
            rest = len(own) - len(shown)
            more = [f"{counted(rest, 'idea')} in /offers"] * bool(rest)
            lines.append(Told("offer", f"{whose}: {' · '.join(shown + more)}"))
    return lines


def _facing(state: State, owner: Who, step: str) -> str:
    people = [who for deed in state.talk.deeds if deed.step == step for who in deed.action.people()]
    stance = "against" if people[:1] == [owner] else "facing"
    return next((f", {stance} {who}" for who in people if who != owner), "")


def doubts(reading: Reading) -> list[Told]:
    guessed = [f"Guessed: {', '.join(reading.guesses)}."] if reading.guesses else []
    ignored = (
        [f"Ignored: {listed(f'“{shortened(text)}”' for text in reading.ignored)}."]
        if reading.ignored
        else []
    )
    return [Told("remark", " ".join(guessed + ignored))] if guessed or ignored else []


def noted(system: System, state: State, reading: Reading) -> list[Told]:
    action = reading.actions[-1]
    if isinstance(action, Oracle):
        return [Told("remark", "Noted. To ask the oracle, say “likely”, “even” or “unlikely”.")]
    match reading.held[:1]:
        case [Attempt() as held]:
            return [
                Told("remark", "Noted."),
                Told("offer", f"“r” rolls it: {system.preview(state, held)}"),
            ]
        case [Create()]:
            return [
                Told("remark", "Noted as narration."),
                Told("offer", "“add them” makes them NPCs."),
            ]
    kind = "narration"
    if isinstance(action, Note) and action.table_talk:
        return [
            Told("remark", "Noted as table talk. If it belongs in the story, say “that was story”.")
        ]
    if isinstance(action, Note) and action.style != "narration":
        kind = f"{action.speaker}'s words" if action.speaker else "out of character"
    return [Told("remark", f"Noted as {kind}{', for the GM only' if reading.secret else ''}.")]


def outcome(system: System, state: State, reading: Reading, done: Sequence[Done]) -> Reply:
    reply = Reply()
    for one in done:
        told = one.step.tell()
        if one.preface and one.preface[0].role == "remark" and told and told[0].role == "reading":
            told[0] = Told("reading", f"{one.preface[0].text} {told[0].text}")
        else:
            told = one.preface + told
        reply.lines += told + one.remarks
        reply.rolls += rolls_in(one.step.events)
        for event in one.step.events:
            if isinstance(event, Divined):
                reply.oracle = {
                    "yes": event.answer.startswith("yes") if event.likelihood else None,
                    "answer": event.answer,
                }
    first = int(bool(reply.lines) and reply.lines[0].role == "reading")
    reply.lines[first:first] = doubts(reading)
    reply.lines += offers(system, state, [one.step.id for one in done])
    if reading.secret:
        reply.lines.append(Told("remark", "For the GM only."))
    reply.lines = reply.lines or [Told("remark", "That is so already.")]
    return reply


def missing_weapons(state: State, text: str, reading: Reading) -> list[Told]:
    """The roll stands, since the GM may know better."""
    actors = {one.actor for one in reading.actions if isinstance(one, Attempt)}
    lost = (one for one in state.story.dropped if one.weapon and one.by in actors)
    return [
        Told("problem", f"{one.by} no longer has the {one.name}, so its dice were not used.")
        for one in lost
        if keys(one.name)[-1] in keys(text) and not state[one.by].trait("weapon", one.name)
    ]


def question(asked: Question) -> Reply:
    options = [f"({number}) {label}" for number, (label, _) in enumerate(asked.options, 1)]
    hint = ""
    if asked.wants == "skill":
        hint = "Name the skill, or say “narration”."
    elif asked.wants == "person" and asked.unknown:
        hint = "Say “new” to make an NPC, or give another name."
    return Reply("asked", [Told("question", " ".join(filter(None, [asked.text, *options, hint])))])
