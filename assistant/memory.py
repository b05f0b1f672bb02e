"""Answers from the log: recaps, searches, a character's history, and why a number is what it is."""

from collections.abc import Iterable, Iterator
from itertools import islice

from assistant import telling, views
from assistant.secrecy import Veil
from rules.core.actions import Attempt, Compel, Recall
from rules.core.characters import Who
from rules.core.edits import Edit
from rules.core.events import Event, Said, main_roll
from rules.core.play import line_of
from rules.core.refusal import Refusal
from rules.core.scenes import SceneEnded, SceneStarted
from rules.core.sheet_events import Damaged, Joined, NumberSet, TrackMoved, TrackSized
from rules.core.state import State
from rules.core.system import System
from rules.core.telling import Told, listed
from rules.solo.npcs import Conjure
from rules.solo.oracle import Divined
from rules.solo.surprises import Prompt
from rules.solo.threads import ClockMoved, ThreadMoved
from saves.ledger import Ledger
from saves.log import Entry

SHOWN, WIDEST, PER_SCENE, LONGEST_RECAP = 10, 160, 10, 2000


def recall(system: System, ledger: Ledger, query: Recall) -> list[Told]:
    if query.what == "recap":
        return recap(system, ledger, query.session)
    if query.what == "secrets":
        return _secrets(ledger)
    if query.what == "why":
        return _account(ledger, query.about[0], query.number)
    found: Iterable[Entry] = ledger.log.search(
        query.words, query.about, oldest_first=query.what == "first"
    )
    found = (
        entry
        for entry in found
        if not entry.struck and (entry.note or any(step.events for step in entry.steps))
    )
    subject = listed([*map(str, query.about), *(f"“{word}”" for word in query.words)])
    most = 1 if query.what in ("last", "first") else SHOWN * (1 + (query.what == "history"))
    entries = list(islice(found, most + 1))
    if not entries:
        return [Told("remark", f"The log has nothing on {subject}.")]
    heading = {"last": "Last", "first": "First", "history": "History of"}.get(query.what, "Found")
    lines = [Told("heading", f"{heading}{'' if query.what == 'history' else ':'} {subject}")]
    if query.what == "history":
        lines += [Told("text", note) for note in ledger.state[query.about[0]].notes]
    if len(entries) > most > 1:
        lines.append(Told("remark", f"The newest {most} are shown. More words narrow a search."))
    return lines + [_cited(entry, gist(entry)) for entry in reversed(entries[:most])]


def _secrets(ledger: Ledger) -> list[Told]:
    entries = [entry for entry in ledger.log.secrets(2 * SHOWN) if not entry.struck]
    lines = [_cited(entry, gist(entry)) for entry in reversed(entries)]
    return (
        [Told("heading", "Secrets"), *lines] if lines else [Told("remark", "There are no secrets.")]
    )


def gist(entry: Entry) -> str:
    """A line in one line: its words, and what came of them."""
    events = [event for step in entry.steps for event in step.events]
    first = entry.steps[0] if entry.steps else None
    if first and isinstance(first.action, Prompt | Conjure):
        told = (event.text for event in events if isinstance(event, Said) and event.role == "text")
        return telling.shortened(" ".join(told), 2 * WIDEST)
    outcomes = [event.answer for event in events if isinstance(event, Divined)]
    outcomes += _outcomes(entry)
    for step in entry.steps:
        # In solo play an enemy's turn follows in the same line.
        by = step is not first and isinstance(step.action, Attempt) and step.action.actor
        down = (one.who for one in step.events if isinstance(one, Damaged) and one.drops)
        outcomes += [f"{by} puts {who} out" if by else f"{who} is out" for who in down]
    came = f" ({', '.join(outcomes)})" if outcomes else ""
    return telling.shortened(entry.words, WIDEST) + came


def _outcomes(entry: Entry) -> list[str]:
    """Of the line's first roll, and of everyone else's who made the same one."""
    tried = [(s.action, s.events) for s in entry.steps if isinstance(s.action, Attempt)]
    if not tried or tried[0][0] is not entry.steps[0].action:
        return []
    together = [one for one in tried[1:] if one[0].target == tried[0][0].target]
    told = []
    for attempt, events in (tried[0], *together):
        if not (roll := main_roll(events)):
            continue
        if roll.who == attempt.actor:
            told.append(f"{roll.who}: {roll.outcome}" if together else str(roll.outcome))
        elif any(isinstance(one, Damaged) and one.who == roll.who for one in events):
            told.append(f"{roll.who} is hit")
        else:
            told.append(f"{roll.who} resists: {roll.outcome}")
    return told


def _cited(entry: Entry, text: str) -> Told:
    secret = ", secret" if entry.secret else ""
    return Told(
        "text", f"Session {entry.session}, scene {entry.scene}, line {entry.id}{secret}: {text}"
    )


def _moves(event: Event, who: Who, name: str | None) -> bool:
    if isinstance(event, Damaged):
        return event.who == who and any(name in (None, loss.track) for loss in event.losses)
    if isinstance(event, TrackMoved | TrackSized | NumberSet):
        return event.who == who and name in (None, event.name)
    return isinstance(event, Joined) and event.character.who == who


def _account(ledger: Ledger, who: Who, name: str | None) -> list[Told]:
    one = ledger.state[who]
    now = (
        one.tracks.get(name or "", one.numbers.get(name or "", 0))
        if name
        else listed(f"{n} {t}" for n, t in one.tracks.items())
    )

    def changes() -> Iterator[Told]:
        for entry in ledger.log.search((), [who]):
            for event in reversed([event for step in entry.steps for event in step.events]):
                if (
                    isinstance(event, SceneEnded)
                    and who in event.recovered
                    and name in (None, *event.refill)
                ):
                    yield _cited(entry, f"the end of the scene restored {listed(event.refill)}")
                elif _moves(event, who, name):
                    if isinstance(event, Joined):
                        made = event.character
                        start = made.tracks.get(name or "", made.numbers.get(name or "", 0))
                        yield _cited(entry, f"made with {name} {start}" if name else "made")
                    for told in event.tell():
                        yield _cited(entry, f"{told.text} · {telling.shortened(entry.text)}")

    found = list(islice(changes(), 2 * SHOWN))
    return [Told("heading", f"{one.name}: {name or 'now'} {now}"), *reversed(found)]


def _open_matters(system: System, ledger: Ledger, veil: Veil) -> list[Told]:
    """For the players' ears: enemies' numbers and hidden NPCs are left out."""
    state = ledger.state
    hurt = [
        one
        for one in state.party()
        if one.out or any(t.vital and t.left < t.most for t in system.gauges(one).values())
    ]
    lines = [
        Told("text", f"Hurt: {one.name} ({', '.join([system.tracks(one), *views.standing(one)])})")
        for one in hurt
    ]
    lines += [
        Told("text", f"{one.name}: {effect.label}")
        for one in state.party()
        for effect in one.effects
    ]
    lines += views.story(system, state)
    if (turns := state.stage.turns) and not state[turns.whose].hidden:
        lines.append(Told("text", f"{state[turns.whose].name} is up."))
    steps = {offer.step for offer in state.stage.offers if state[offer.owner].pc}
    told = [s for s in steps if (entry := ledger.log.entry(line_of(s))) and not veil.covers(entry)]
    lines += telling.offers(system, state, told)
    return [line for line in lines if not veil.names(line.text)]


def welcome(system: System, ledger: Ledger) -> list[Told]:
    """The short recap on reopening."""
    state, veil = ledger.state, Veil(ledger.state)
    here = [one.name for one in state.here() if not one.hidden]
    lines = [Told("heading", _titled(*views.where(state).partition(": ")[::2], veil))]
    lines += (
        [Told("text", f"Here: {listed(here[:SHOWN] + ['others'] * (len(here) > SHOWN))}")]
        if here
        else []
    )
    told = (
        entry
        for entry in islice(ledger.log.newest(), 50)
        if not veil.covers(entry) and not entry.struck and entry.steps
    )
    lines += [Told("text", f"Last: {gist(entry)}") for entry in islice(told, 1)]
    return lines + _open_matters(system, ledger, veil)


def _titled(part: str, title: str | None, veil: Veil) -> str:
    return f"{part}: {title}" if title and not veil.names(title) else part


def _weight(entry: Entry, state: State) -> int:
    """How much a line matters to the story."""
    events = [event for step in entry.steps for event in step.events]
    actions = [step.action for step in entry.steps]
    if entry.note:
        note, size = entry.note, len(entry.note.text.split())
        if note.style == "aside" or size < 3 or note.shop_talk or note.text.endswith("?"):
            return 0
        # A brief line in lower case, or one with figures, may be an order gone astray.
        stray = (note.text[0].islower() and size < 8) or any(map(str.isdigit, note.text))
        return 1 if stray else 3 + (size > 7 and bool(note.about))
    opened = any(isinstance(one, ThreadMoved) and one.what != "advance" for one in events)
    opened |= any(isinstance(one, ClockMoved) and one.full for one in events)
    if opened or any(isinstance(one, Damaged) and one.drops for one in events):
        return 5
    harmed = any(
        isinstance(one, Damaged) and state[one.who].pc and len(one.losses) > 1 for one in events
    )
    answered = any(isinstance(one, Divined) and one.answer.startswith("yes") for one in events)
    if harmed or answered or any(isinstance(one, Compel | Conjure) for one in actions):
        return 4
    if any(isinstance(one, Edit) and all(c.op == "flag" for c in one.changes) for one in actions):
        return 2
    deeds = [one for one in actions[:1] if isinstance(one, Attempt)]
    return sum(2 if deed.kind in ("attack", "defend") else 4 for deed in deeds)


def recap(system: System, ledger: Ledger, session: int | None) -> list[Told]:
    state, veil = ledger.state, Veil(ledger.state)
    now = state.stage.session
    if session is not None and not 1 <= session <= now:
        raise Refusal(f"There is no session {session}; this is session {now}.")
    span = ledger.log.span(session or now)
    if not session and now > 1 and (not span or span[1] - span[0] < 3):
        return recap(system, ledger, now - 1) + _open_matters(system, ledger, veil)
    entries = (
        list(islice(ledger.log.entries(*span, backwards=True), LONGEST_RECAP))[::-1] if span else []
    )
    title = state.titles.given.get(f"session {session or now}")
    lines = [Told("heading", _titled(f"Session {session or now}", title, veil))]
    for scene in dict.fromkeys(entry.scene for entry in entries):
        within = [entry for entry in entries if entry.scene == scene and not veil.covers(entry)]
        for event in (e for entry in within for step in entry.steps for e in step.events):
            if isinstance(event, SceneStarted):
                named = state.titles.given.get(f"scene {scene}", event.title)
                lines.append(Told("reading", _titled(f"Scene {scene}", named, veil)))
        weights = {entry.id: _weight(entry, state) for entry in within}
        ranked = sorted((e for e in within if weights[e.id]), key=lambda e: -weights[e.id])
        lines += [
            Told("text", gist(entry))
            for entry in sorted(ranked[:PER_SCENE], key=lambda entry: entry.id)
        ]
    if len(lines) == 1:
        lines.append(Told("remark", "Nothing has happened yet."))
    return lines + (_open_matters(system, ledger, veil) if session in (None, now) else [])
