"""Answers from the log: recaps, searches, a character's history, and why a number is what it is."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice

from assistant.audience.veil import Veil
from assistant.audience.view import Options, View
from assistant.table import telling, views
from assistant.table.pending import Pending
from assistant.table.reply import Reply
from grammar.orders import secrecy
from rules.core.actions import Attempt, Compel, Recall
from rules.core.characters import Who
from rules.core.edits import Edit, Keep
from rules.core.events import Event, Said, main_roll
from rules.core.refusal import Refusal
from rules.core.scenes import SceneEnded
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
NEW_SESSION_AFTER = timedelta(hours=6)


def recall(system: System, ledger: Ledger, query: Recall) -> Reply:
    if query.what == "recap":
        return Reply(lines=recap(system, ledger, query.session))
    citing = _Citing(Veil.over(ledger))
    if query.what == "secrets":
        lines = _secrets(ledger, citing)
    elif query.what == "why":
        lines = _account(ledger, query.about[0], query.number, citing)
    else:
        lines = _found(ledger, query, citing)
    return Reply(lines=lines, secret=citing.secret)


class _Citing:
    """Names the lines that an answer rests on, and so knows whether it is a secret."""

    def __init__(self, veil: Veil) -> None:
        self._veil, self.secret = veil, False

    def __call__(self, entry: Entry, text: str) -> Told:
        private = any(isinstance(s.action, Keep) and "note" in s.action.what for s in entry.steps)
        secret = private or self._veil.covers(entry)
        self.secret |= secret
        place = f"Session {entry.session}, scene {entry.scene}, line {entry.id}"
        return Told("text", f"{place}{', secret' * secret}: {text}")


def _found(ledger: Ledger, query: Recall, cited: _Citing) -> list[Told]:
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
        notes = ledger.state[query.about[0]].notes
        lines += [Told("text", note) for note in notes]
        cited.secret |= bool(notes)
    if len(entries) > most > 1:
        lines.append(Told("remark", f"The newest {most} are shown. More words narrow a search."))
    return lines + [cited(entry, gist(entry)) for entry in reversed(entries[:most])]


def _secrets(ledger: Ledger, cited: _Citing) -> list[Told]:
    entries = [entry for entry in ledger.log.secrets(2 * SHOWN) if not entry.struck]
    lines = [cited(entry, gist(entry)) for entry in reversed(entries)]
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


def _moves(event: Event, who: Who, name: str | None) -> bool:
    if isinstance(event, Damaged):
        return event.who == who and any(name in (None, loss.track) for loss in event.losses)
    if isinstance(event, TrackMoved | TrackSized | NumberSet):
        return event.who == who and name in (None, event.name)
    return isinstance(event, Joined) and event.character.who == who


def _account(ledger: Ledger, who: Who, name: str | None, cited: _Citing) -> list[Told]:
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
                    yield cited(entry, f"the end of the scene restored {listed(event.refill)}")
                elif _moves(event, who, name):
                    if isinstance(event, Joined):
                        made = event.character
                        start = made.tracks.get(name or "", made.numbers.get(name or "", 0))
                        yield cited(entry, f"made with {name} {start}" if name else "made")
                    for told in event.tell():
                        yield cited(entry, f"{told.text} · {telling.shortened(entry.text)}")

    found = list(islice(changes(), 2 * SHOWN))
    return [Told("heading", f"{one.name}: {name or 'now'} {now}"), *reversed(found)]


def _open_matters(system: System, state: State) -> list[Told]:
    """Of the players' own state, without enemies' numbers."""
    party = state.party()
    hurt = [
        one
        for one in party
        if one.out or any(t.vital and t.left < t.most for t in system.gauges(one).values())
    ]
    lines = [
        Told("text", f"Hurt: {one.name} ({', '.join([system.tracks(one), *views.standing(one)])})")
        for one in hurt
    ]
    lines += [Told("text", f"{one.name}: {e.label}") for one in party for e in one.effects]
    lines += views.story(system, state)
    if turns := state.stage.turns:
        lines.append(Told("text", f"{state[turns.whose].name} is up."))
    owners = {one.who for one in party}
    steps = {offer.step for offer in state.stage.offers if offer.step and offer.owner in owners}
    return lines + telling.offers(system, state, steps)


def greeting(system: System, ledger: Ledger, title: str) -> list[Told]:
    lines = [Told("heading", f"{title} · {system.title}")]
    if not ledger.state.cast:
        first = system.examples["characters"][0]
        advice = f"Make someone, as in “{first}”, or say “new pc” to be guided. “help” shows more."
        return [*lines, Told("text", advice)]
    lines += _welcome(View(system, ledger))
    last = next(ledger.log.newest(), None)
    if last and datetime.now(UTC) - datetime.fromisoformat(last.time) > NEW_SESSION_AFTER:
        advice = "It has been a while. Say “new session” if this is another game night."
        lines.append(Told("offer", advice))
    if (waiting := Pending.from_json(ledger.question)) and waiting.kind != "doubt":
        secret = secrecy.marked(waiting.line) or Veil(ledger.state).names(waiting.line)
        about = "a secret line" if secret else waiting.line or "a new PC"
        lines.append(Told("offer", f"Still waiting for an answer about: {about}"))
    return lines


def _welcome(view: View) -> list[Told]:
    """The short recap on reopening."""
    state = view.now()
    lines = [Told("heading", views.where(state))]
    if here := [one.name for one in state.here()]:
        others = ["others"] * (len(here) > SHOWN)
        lines.append(Told("text", f"Here: {listed(here[:SHOWN] + others)}"))
    told = (entry for entry in view.newest(50) if entry.steps and not entry.struck)
    lines += [Told("text", f"Last: {gist(entry)}") for entry in islice(told, 1)]
    return lines + _open_matters(view.system, state)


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
    party = {one.who for one in state.party()}
    harmed = any(
        isinstance(one, Damaged) and one.who in party and len(one.losses) > 1 for one in events
    )
    answered = any(isinstance(one, Divined) and one.answer.startswith("yes") for one in events)
    if harmed or answered or any(isinstance(one, Compel | Conjure) for one in actions):
        return 4
    if any(isinstance(one, Edit) and all(c.op == "flag" for c in one.changes) for one in actions):
        return 2
    deeds = [one for one in actions[:1] if isinstance(one, Attempt)]
    return sum(2 if deed.kind in ("attack", "defend") else 4 for deed in deeds)


def recap(system: System, ledger: Ledger, session: int | None) -> list[Told]:
    now = ledger.state.stage.session
    if session is not None and not 1 <= session <= now:
        raise Refusal(f"There is no session {session}; this is session {now}.")
    span = ledger.log.span(now)
    just_begun = now > 1 and (not span or span[1] - span[0] < 3)
    view = View(system, ledger, Options(session or now - just_begun))
    return _told(view) + (_open_matters(system, view.now()) if session in (None, now) else [])


def _told(view: View) -> list[Told]:
    entries, state = list(view.newest(LONGEST_RECAP))[::-1], view.now()
    headings = {(one.part, one.number): str(one) for one in view.contents()}
    session = view.options.session or 1
    lines = [Told("heading", headings.get(("Session", session), f"Session {session}"))]
    for scene in dict.fromkeys(entry.scene for entry in entries):
        if title := headings.get(("Scene", scene)):
            lines.append(Told("reading", title))
        weights = [(_weight(one, state), one) for one in entries if one.scene == scene]
        ranked = sorted((pair for pair in weights if pair[0]), key=lambda pair: -pair[0])
        chosen = sorted((one for _, one in ranked[:PER_SCENE]), key=lambda one: one.id)
        lines += [Told("text", gist(entry)) for entry in chosen]
    return lines if lines[1:] else [*lines, Told("remark", "Nothing has happened yet.")]
