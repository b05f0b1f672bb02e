"""Lines from the log, each with its place: searches, answers, and why a number is what it is."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from assistant.audience.meeting import brings_on
from assistant.audience.veil import Veil
from assistant.audience.world import is_played
from assistant.memory import answering
from assistant.memory.gists import gist
from assistant.text import shortened
from grammar.orders import secrecy
from rules.core.actions import Attempt, Note, Recall
from rules.core.characters import Who
from rules.core.edits import Keep
from rules.core.events import Event
from rules.core.scenes import SceneEnded, SceneStarted
from rules.core.sheet_events import Damaged, Joined, NumberSet, TrackMoved, TrackSized
from rules.core.telling import Told, listed
from rules.notebook.world import is_revealed
from saves.ledger import Ledger
from saves.log import Entry

if TYPE_CHECKING:
    from assistant.memory.index import Index

SHOWN, MOST_SEARCHED = 10, 2000


def recall(ledger: Ledger, query: Recall, index: "Index | None") -> tuple[list[Told], bool]:
    """With whether any of it is secret."""
    citing = _Citing(Veil.over(ledger))
    match query.what:
        case "secrets":
            lines = _secrets(ledger, citing)
        case "why":
            lines = _account(ledger, query.about[0], query.number, citing)
        case "question":
            lines = _answered(answering.answer(ledger, query, index), citing)
        case "met":
            lines = _met(ledger, citing, here=bool(query.words))
        case "clues":
            lines = _clues(ledger, citing)
        case _:
            lines = _found(ledger, query, citing)
    return lines, citing.secret


class _Citing:
    """Names the lines that an answer rests on, and so knows whether it is a secret."""

    def __init__(self, veil: Veil) -> None:
        self.veil, self.secret = veil, False

    def __call__(self, entry: Entry, text: str) -> Told:
        private = any(isinstance(s.action, Keep) and "note" in s.action.what for s in entry.steps)
        secret = private or self.veil.covers(entry)
        self.secret |= secret
        place = f"Session {entry.session}, scene {entry.scene}, line {entry.id}"
        text = " ".join((text, *entry.retold.inserted))
        return Told("text", f"{place}{', secret' * secret}: {text}")


def _answered(answer: answering.Answer, cited: _Citing) -> list[Told]:
    if not (answer.facts or answer.lines):
        return [Told("remark", "Nothing in the records or the log answers that.")]
    cited.secret |= any(fact.private for fact in answer.facts)
    doubt = [] if answer.sure else [Told("remark", "No sure answer. The nearest in the log:")]
    known = [Told("text", shortened(fact.text, 600)) for fact in answer.facts]
    return [*known, *doubt, *(cited(entry, gist(entry)) for entry in answer.lines)]


def _met(ledger: Ledger, cited: _Citing, *, here: bool) -> list[Told]:
    """ "Here" is this scene, and any other of the same title."""
    state, lines = ledger.state, list[Told]()
    title = (state.stage.title or "").casefold()
    scenes = {
        state.stage.scene,
        *(
            one.scene
            for one in islice(ledger.log.mentioning(title), SHOWN)
            if title and any(isinstance(e, SceneStarted) for s in one.steps for e in s.events)
        ),
    }
    for one in (one for one in state.cast.values() if not one.pc and not cited.veil.hides(one)):
        seen = islice(ledger.log.search((), [one.who], oldest_first=not here), MOST_SEARCHED)
        played = (
            entry for entry in seen if _meets(entry) and brings_on(entry, one, state, cited.veil)
        )
        if entry := next((entry for entry in played if not here or entry.scene in scenes), None):
            lines.append(cited(entry, one.name))
    return lines or [Told("remark", f"The party has met nobody{' here' * here} yet.")]


def _meets(entry: Entry) -> bool:
    return any(isinstance(step.action, Attempt | Note) for step in entry.steps) and not entry.aside


def _clues(ledger: Ledger, cited: _Citing) -> list[Told]:
    clues = [one for one in ledger.state.world.values() if one.kind == "clue"]
    found = [one for one in clues if is_played(ledger, cited.veil, one)]
    cited.secret |= found != clues or not all(is_revealed(ledger.state, one) for one in found)
    lines = [Told("text", ": ".join(filter(None, [one.name, one.description]))) for one in found]
    rest = listed(one.name for one in clues if one not in found)
    none = "No clue has been found." if clues else "No clues are recorded. Say “new clue: …”."
    return (lines or [Told("remark", none)]) + [Told("remark", f"Not yet found: {rest}")] * bool(
        rest
    )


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


def kept_secret(ledger: Ledger) -> list[Entry]:
    """The newest first, and what was marked before what is merely prep or names a secret."""
    live = (one for one in ledger.log.secrets(MOST_SEARCHED // 4) if one.steps and not one.struck)
    told = (one for one in live if not (one.retold.struck or _is_housekeeping(one)))
    return sorted(told, key=lambda one: (not secrecy.marked(one.text), not one.note))


def _is_housekeeping(entry: Entry) -> bool:
    """Most of prep is, and so is any order that only touched a secret."""
    return not (entry.note or secrecy.marked(entry.text) or entry.steps[0].concealed)


def _secrets(ledger: Ledger, cited: _Citing) -> list[Told]:
    entries = kept_secret(ledger)
    lines = [cited(entry, gist(entry)) for entry in reversed(entries[: 2 * SHOWN])]
    lines += [Told("remark", "Older ones are in /log.")] * (len(entries) > 2 * SHOWN)
    return (
        [Told("heading", "Secrets"), *lines] if lines else [Told("remark", "There are no secrets.")]
    )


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
                        yield cited(entry, f"{told.text} · {shortened(entry.text)}")

    found = list(islice(changes(), 2 * SHOWN))
    return [Told("heading", f"{one.name}: {name or 'now'} {now}"), *reversed(found)]
