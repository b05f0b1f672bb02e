"""The log as a reader may see it: one stream of blocks, which every format lays out."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from assistant import views
from assistant.secrecy import Veil
from assistant.text import harmless
from rules.core.actions import Action, Adjust, Attempt, Choose, Compel, Correct, Note, Turn, Undo
from rules.core.characters import Character
from rules.core.edits import Create, Edit, HouseRule, Keep
from rules.core.events import Event, Rolled, Said, main_roll
from rules.core.keeping import Kept
from rules.core.play import Step
from rules.core.refusal import Refusal
from rules.core.revision import replay
from rules.core.scenes import SceneEnded, SceneStarted, SessionStarted, Titled
from rules.core.sheet_events import Described, EffectGained, EffectUsed, Joined
from rules.core.state import State
from rules.core.system import System
from rules.core.telling import Told
from rules.core.turns import Reordered
from rules.solo.tables import Shelve
from saves.ledger import Ledger
from saves.log import Entry

MOST_POINTS = 400
# The words typed for these are story; those for the rest only repeat the result.
_STORY = Attempt | Adjust | Choose | Compel | Correct


@dataclass(frozen=True)
class Options:
    session: int | None = None
    gm: bool = False
    mechanics: bool = True


@dataclass(frozen=True)
class Heading:
    part: str  # "Session" or "Scene"
    number: int
    title: str
    date: str = ""

    def __str__(self) -> str:
        return f"{self.part} {self.number}" + (f": {self.title}" if self.title else "")


@dataclass(frozen=True)
class Prose:
    text: str
    style: str
    speaker: str | None
    secret: bool
    pc: bool = False

    @property
    def said(self) -> str:
        """Without the speaker's name, where the line opens with it and a colon."""
        label, colon, rest = self.text.partition(":")
        labelled = (
            self.speaker
            and colon
            and len(label) <= len(self.speaker) + 4
            and not set(label) & set('"“')
        )
        return rest.strip() if labelled else self.text


@dataclass(frozen=True)
class Deed:
    text: str  # as typed, or the reading when it has been corrected since; may be empty
    lines: list[Told]
    secret: bool
    step: Step
    retcon: bool = False


Block = Heading | Prose | Deed
Points = list[tuple[int, int]]


@dataclass
class Book:
    title: str
    system: System
    ledger: Ledger
    options: Options
    progress: Callable[[int], None] = lambda lines: None
    state: State = State()  # as of the block last given
    charts: dict[str, dict[str, Points]] = field(default_factory=dict)
    lines: int = 0

    def __post_init__(self) -> None:
        self.final, session = self.ledger.state, self.options.session
        if session and session > self.final.stage.session:
            raise Refusal(f"There is no session {session}; the last is {self.final.stage.session}.")
        self.span = self.ledger.log.span(session) or (1, 0)
        self.veil = Veil(self.final, gm=self.options.gm)

    def _heading(self, part: str, number: int, title: str, entry: Entry) -> Heading:
        title = self.final.titles.given.get(f"{part.lower()} {number}", title)
        withheld = (entry.secret and not self.options.gm) or self.veil.names(title)
        return Heading(part, number, "" if withheld else harmless(title), entry.time[:10])

    def _headings(self, entry: Entry, *, first: bool) -> Iterator[Heading]:
        events = [event for step in entry.steps for event in step.events]
        if first and not any(isinstance(event, SessionStarted) for event in events):
            yield self._heading("Session", entry.session, "", entry)
        for event in events:
            if isinstance(event, SessionStarted | SceneStarted):
                yield self._heading(
                    "Scene" if isinstance(event, SceneStarted) else "Session",
                    event.number,
                    event.title,
                    entry,
                )

    def contents(self) -> Iterator[Heading]:
        for line in self.ledger.log.openings(*self.span):
            if entry := self.ledger.log.entry(line):
                yield from self._headings(entry, first=line == self.span[0])

    def blocks(self, *, retcons: bool = False) -> Iterator[Block]:
        """With `retcons`, a revised line stands as it first was, and its revision follows."""
        first, last = self.span
        self.state, start = (
            self.ledger.rewound(first) if first > 1 and self.options.session else (State(), 1)
        )
        for entry in self.ledger.log.entries(start, last):
            before, after = self.state, replay(self.state, entry.steps)
            self.state = after
            if entry.id >= first:
                self.lines += 1
                self.progress(self.lines)
                self._chart(entry)
                yield from self._headings(entry, first=entry.id == first)
                if not self.veil.covers(entry):
                    self.state = before
                    yield from self._entry(entry, after, retcons=retcons)

    def _entry(self, entry: Entry, after: State, *, retcons: bool) -> Iterator[Block]:
        text = harmless(entry.text)
        for step, original in zip(entry.steps, entry.originals, strict=True):
            self.state = after if step is entry.steps[-1] else replay(self.state, [step])
            if isinstance(note := step.action, Note):
                speaker = self.state[note.speaker] if note.speaker else None
                yield Prose(
                    harmless(note.text),
                    note.style,
                    harmless(speaker.name) if speaker else None,
                    entry.secret,
                    bool(speaker and speaker.pc),
                )
            elif step.action and not step.events:
                if retcons:
                    yield from self._retcons(entry, step.action)
                elif isinstance(step.action, Choose) and ":" in text:
                    yield Prose(text, "narration", None, entry.secret)  # "pays the price: …"
            elif step.action and (lines := self._told(original if retcons else step)):
                changed = not (retcons or _still_true(text, original.action, step.action))
                said = text if _tells_the_story(step.action) and not changed else ""
                if deed := self._deed(said, lines, entry.secret, original if retcons else step):
                    yield deed
                text = ""

    def _retcons(self, entry: Entry, action: Action) -> Iterator[Deed]:
        revised = [step for step in self.ledger.log.written_by(entry.id) if step.line < entry.id]
        about = next(
            (step for step in revised if not isinstance(action, Correct) or step.id == action.step),
            None,
        )
        earlier = self.ledger.log.entry(about.line) if about and about.events else None
        if about and earlier and not isinstance(action, Undo) and not self.veil.covers(earlier):
            yield Deed(harmless(entry.text), self._told(about), entry.secret, about, retcon=True)

    def _deed(self, text: str, lines: list[Told], secret: bool, step: Step) -> Deed | None:
        if self.options.mechanics:
            return Deed(text, lines, secret, step)
        main = main_roll(step.events)
        story = [
            told
            for told in lines
            if told.role == "text" or (told.role == "roll" and told.verdict and not main)
        ]
        if not (story or (main and isinstance(step.action, Attempt))):
            return None
        outcome = [Told("text", f"{main.who}: {main.outcome}")] if main else []
        told = [Told("text", one.verdict or one.text) for one in story]
        return Deed(text or lines[0].text.partition(" · ")[0], outcome + told, secret, step)

    def _told(self, step: Step) -> list[Told]:
        action, public = step.action, not self.options.gm
        about = (
            action.target
            if isinstance(action, Edit)
            else action.owner
            if isinstance(action, Keep)
            else None
        )
        moves = isinstance(action, Edit) and all(
            change.op in ("flag", "rename") for change in action.changes
        )
        private = (isinstance(action, Create) and not action.pc) or (
            about and not self.state[about].pc and not moves
        )
        if public and (private or (isinstance(action, Keep) and "note" in action.what)):
            return []
        # The closing sheets show what a character was built with.
        building = isinstance(action, Edit) and not self.state[action.target].played
        if public and (building or _housekeeping(action)):
            return []
        newcomer = any(
            isinstance(event, Joined) and not event.character.pc for event in step.events
        )
        lines = [told for event in step.events for told in self._event(event, newcomer=newcomer)]
        lines = [told for told in lines if not self.veil.names(str(told))]
        return [
            replace(told, text=harmless(told.text), verdict=harmless(told.verdict))
            for told in lines
        ]

    def _event(self, event: Event, *, newcomer: bool) -> Iterator[Told]:
        """Advice to the GM is no part of the story, and an enemy's numbers are not the players'."""
        if isinstance(event, SessionStarted | SceneStarted | Titled) or (
            isinstance(event, Said) and event.role == "remark"
        ):
            return
        theirs = any(not self.state[who].pc for who in event.concerns()[:1]) and not isinstance(
            event, Rolled | Described | EffectGained | EffectUsed | Reordered | SceneEnded
        )
        if self.options.gm or not (
            theirs
            or (isinstance(event, Kept) and event.among == "notes")
            or (newcomer and isinstance(event, Said) and event.role == "change")
        ):
            yield from event.tell()
        elif brief := event.in_brief():
            yield replace(next(event.tell()), text=brief)

    def _chart(self, entry: Entry) -> None:
        touched = (
            {who.id for step in entry.steps for who in step.concerns()}
            if self.lines > 1
            else self.state.cast
        )
        for one in (self.state.cast[key] for key in touched if key in self.state.cast):
            for name, gauge in self.system.gauges(one).items() if one.pc else ():
                points = self.charts.setdefault(one.id, {}).setdefault(name, [])
                if not points or points[-1][1] != gauge.left:
                    points.append((self.lines, gauge.left))
                if len(points) > MOST_POINTS:
                    del points[1:-1:2]

    def sheets(self) -> Iterator[tuple[Character, list[Told]]]:
        """Ask once the blocks have been read."""
        for one in self.state.cast.values() if self.options.mechanics else ():
            if not one.retired and (self.options.gm or (one.pc and not self.veil.hides(one))):
                lines = views.sheet_lines(self.system, self.state, one, notes=self.options.gm)
                public = [told for told in lines if not self.veil.names(told.text)]
                yield (
                    replace(one, name=harmless(one.name)),
                    [replace(told, text=harmless(told.text)) for told in public],
                )

    def story(self) -> list[str]:
        story = self.state.story
        lines = [
            *(f"Thread: {one}" for one in story.threads),
            *(f"Clock: {one}" for one in story.clocks),
        ]
        return [harmless(line) for line in lines if not self.veil.names(line)]


def _tells_the_story(action: Action) -> bool:
    leaves = isinstance(action, Edit) and all(change.op == "flag" for change in action.changes)
    return leaves or isinstance(action, _STORY)


def _housekeeping(action: Action | None) -> bool:
    return isinstance(action, HouseRule | Shelve) or action == Turn("next")


def _still_true(words: str, typed: Action | None, now: Action | None) -> bool:
    """Whether a line's words hold after a revision. Adding to a roll leaves them true."""
    if not (isinstance(typed, Attempt) and isinstance(now, Attempt)):
        return typed == now
    old_skill = now.skill != typed.skill and (typed.skill or "").lower() in words.lower()
    all_story = not (typed.traits or old_skill or re.search(r"\d", words))
    if all_story and typed.people() == now.people():
        return True
    said = replace(
        now,
        traits=tuple(one for one in typed.traits if one in now.traits),
        difficulty=typed.difficulty and now.difficulty,
        modifier=typed.modifier and now.modifier,
        total=typed.total and now.total,
        figures=typed.figures and now.figures,
        thrown=typed.thrown and now.thrown,
        manners=typed.manners,
        choices=typed.choices,
    )
    return said == typed
