"""The campaign as the GM or the players may see it. Nothing else decides what is shown."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

from assistant.audience import meeting, story, world
from assistant.audience.blocks import Block, Deed, Heading, Prose
from assistant.audience.sheets import sheet_lines
from assistant.audience.veil import Veil
from assistant.audience.wording import corrected
from assistant.text import harmless
from rules.core.actions import (
    Action,
    Attempt,
    Choice,
    Choose,
    Correct,
    Note,
    Scene,
    Undo,
)
from rules.core.characters import Character, Who
from rules.core.events import Event, Rolled, Said, main_roll
from rules.core.keeping import Kept
from rules.core.play import Step, line_of
from rules.core.refusal import Refusal
from rules.core.revision import replay
from rules.core.scenes import SceneEnded, SceneStarted, SessionStarted, Titled
from rules.core.sheet_events import Described, EffectGained, EffectUsed, Joined, Veiled
from rules.core.state import Offer, State, Turns
from rules.core.story import Lore
from rules.core.system import System
from rules.core.telling import Told
from rules.core.turns import Reordered
from rules.notebook.world import name_of
from saves.ledger import Ledger
from saves.log import Entry

MOST_POINTS = 400


@dataclass(frozen=True)
class Options:
    session: int | None = None
    gm: bool = False
    mechanics: bool = True


Points = list[tuple[int, int]]


def local_date(time: str) -> str:
    """Times are stored in UTC, but a game night is dated where it is played."""
    return datetime.fromisoformat(time).astimezone().date().isoformat()


def _seen_order(turns: Turns, cast: Container[str]) -> Turns | None:
    """While someone unseen is up, the turn seems to stay with the last who was seen."""
    order, extra = (tuple(w for w in some if w.id in cast) for some in (turns.order, turns.extra))
    up = sum(who.id in cast for who in turns.order[: turns.up + 1]) - 1
    return Turns(order, max(up, 0), turns.round, extra=extra) if order else None


class View:
    def __init__(
        self,
        system: System,
        ledger: Ledger,
        options: Options = Options(),
        *,
        title: str = "",
        progress: Callable[[int], None] = lambda lines: None,
    ) -> None:
        self.system, self.options = system.under(ledger.state), options
        self.title = harmless(title)
        self._ledger, self._progress = ledger, progress
        self._final, session = ledger.state, options.session
        if session and session > self._final.stage.session:
            raise Refusal(
                f"There is no session {session}; the last is {self._final.stage.session}."
            )
        self._span = ledger.log.span(session) or (1, 0)
        self.veil = Veil.over(ledger, gm=options.gm)
        steps = (step for entry in ledger.log.concealed() for step in entry.steps)
        renamed = (step.action.title for step in steps if isinstance(step.action, Scene))
        self._secret_titles = set() if options.gm else set(renamed)
        self._state = State()  # as of the block last given
        self.charts: dict[str, dict[str, Points]] = {}
        self.lines = 0

    def now(self, among: Iterable[Character] | None = None) -> State:
        """The present, without whoever and whatever is hidden. `among` narrows the cast."""
        state, veil = self._final, self.veil
        people = state.cast.values() if among is None else among
        cast = {one.id: veil.character(one) for one in people if not veil.hides(one)}
        stage = replace(
            state.stage,
            title=state.stage.title and self._title(state.stage.scene, state.stage.title),
            turns=state.stage.turns and _seen_order(state.stage.turns, cast),
            offers=tuple(map(self._offer, state.stage.offers)),
        )
        return State(cast, stage, state.house, story=veil.story(state.story))

    def of_session(self, session: int) -> "View":
        return View(self.system, self._ledger, replace(self.options, session=session))

    def shows(self, line: int) -> bool:
        entry = self._ledger.log.entry(line)
        return entry is not None and not self.veil.covers(entry)

    def _offer(self, offer: Offer) -> Offer:
        """One that is withheld keeps its place, since offers go by number."""
        shown = self.shows(line_of(offer.step)) and not self.veil.names(offer.label)
        return offer if shown else replace(offer, step="", label="", choice=Choice(""))

    def _title(self, scene: int, title: str) -> str:
        first = self._ledger.log.opening(self._final.stage.session, scene)
        entry = self._ledger.log.entry(first) if first else None
        return self._heading("Scene", scene, title, entry).title if entry else ""

    def newest(self, among: int) -> Iterator[Entry]:
        """Those of the last few lines that may be seen."""
        found = self._ledger.log.entries(*self._span, backwards=True, batch=min(among, 200))
        return (entry for entry in islice(found, among) if not self.veil.covers(entry))

    def scenes(self, session: int) -> tuple[int, int]:
        return self._ledger.log.scenes(session)

    def _heading(self, part: str, number: int, title: str, entry: Entry) -> Heading:
        given = f"{part.lower()} {number}"
        if entry.retold.words and title:
            title = re.sub(r"(?i)^new (?:scene|session)\W*", "", entry.retold.words)
        title = self._final.titles.given.get(given, title)
        withheld = self.veil.names(title, entry.id) or title in self._secret_titles
        withheld |= entry.secret and not self.options.gm
        return Heading(part, number, "" if withheld else harmless(title), local_date(entry.time))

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
        for line in self._ledger.log.openings(*self._span):
            if entry := self._ledger.log.entry(line):
                yield from self._headings(entry, first=line == self._span[0])

    def blocks(self, *, retcons: bool = False, since: int = 0) -> Iterator[Block]:
        """With `retcons`, a revised line stands as it first was, and its revision follows."""
        first, last = self._span
        midway = since or (first > 1 and self.options.session)
        first = max(first, since)
        self._state, start = self._ledger.rewound(first) if midway else (State(), 1)
        for entry in self._ledger.log.entries(start, last):
            before, after = self._state, replay(self._state, entry.steps)
            self._state = after
            if entry.id >= first:
                self.lines += 1
                self._progress(self.lines)
                self._chart(entry)
                yield from self._headings(entry, first=entry.id == self._span[0])
                if self._tells(entry):
                    self._state = before
                    yield from self._entry(entry, after, retcons=retcons)
                for text in entry.retold.inserted:
                    if self.options.gm or not (entry.secret or self.veil.names(text)):
                        yield Prose(harmless(text), "narration", None, entry.secret)

    def _tells(self, entry: Entry) -> bool:
        left_out = entry.retold.struck or (entry.aside and not self.options.gm)
        return not (left_out or self.veil.covers(entry))

    def _entry(self, entry: Entry, after: State, *, retcons: bool) -> Iterator[Block]:
        text = harmless(entry.words)
        for step, original in zip(entry.steps, entry.originals, strict=True):
            self._state = after if step is entry.steps[-1] else replay(self._state, [step])
            if isinstance(step.action, Note):
                yield self._prose(entry, step.action)
            elif step.action and not step.events:
                if retcons:
                    yield from self._retcons(entry, step.action)
                elif isinstance(step.action, Choose) and ":" in text:
                    # "pays the price: …"
                    yield Prose(text, "narration", self._signer(text), entry.secret, pc=True)
            elif not (retcons or self.options.gm) and story.is_set_up(step):
                continue
            elif step.action and (lines := self._told(original if retcons else step)):
                said = text if retcons else corrected(text, original.action, step.action)
                said = text if entry.retold.words else said * story.has_words(step.action)
                if deed := self._deed(said, lines, entry.secret, original if retcons else step):
                    yield deed
                text = ""

    def _signer(self, text: str) -> str | None:
        label, colon, _ = text.partition(": ")
        return label if colon and any(one.name == label for one in self._state.party()) else None

    def _prose(self, entry: Entry, note: Note) -> Prose:
        speaker = self._state[note.speaker] if note.speaker else None
        in_character = "speech" if note.style == "speech" else "narration"
        return Prose(
            harmless(entry.retold.words or note.text),
            "aside" if entry.aside else in_character,
            harmless(self.veil.character(speaker).name) if speaker else None,
            entry.secret,
            bool(speaker and speaker.pc),
        )

    def _retcons(self, entry: Entry, action: Action) -> Iterator[Deed]:
        revised = [step for step in self._ledger.log.written_by(entry.id) if step.line < entry.id]
        about = next(
            (step for step in revised if not isinstance(action, Correct) or step.id == action.step),
            None,
        )
        earlier = self._ledger.log.entry(about.line) if about and about.events else None
        if about and earlier and not isinstance(action, Undo) and not self.veil.covers(earlier):
            deed = self._whole(harmless(entry.text), self._told(about), entry.secret, about)
            yield replace(deed, retcon=True)

    def _whole(self, text: str, lines: list[Told], secret: bool, step: Step) -> Deed:
        changes = [event for event in step.events if not isinstance(event, Rolled)]
        touched = [who for event in changes for who in event.concerns()]
        touched += [event.character.who for event in changes if isinstance(event, Joined)]
        people = [self._state[who] for who in dict.fromkeys(touched)]
        seen = tuple(self.veil.character(one) for one in people if not self.veil.hides(one))
        shown = {told.text for told in lines}
        events = [e for e in step.events if all(t.text in shown for t in islice(e.tell(), 1))]
        return Deed(
            text,
            lines,
            secret,
            replace(step, events=tuple(events)),
            False,
            seen,
            self._signer(text),
        )

    def _deed(self, text: str, lines: list[Told], secret: bool, step: Step) -> Deed | None:
        if self.options.mechanics:
            return self._whole(text, lines, secret, step)
        main = main_roll(step.events)
        spoken = [
            told
            for told in lines
            if told.role == "text" or (told.role == "roll" and told.verdict and not main)
        ]
        if not (spoken or (main and isinstance(step.action, Attempt))):
            return None
        outcome = [Told("text", f"{main.who}: {main.outcome}")] if main else []
        told = [Told("text", one.verdict or one.text) for one in spoken]
        return Deed(
            text or lines[0].text.partition(" · ")[0],
            outcome + told,
            secret,
            replace(step, events=()),
        )

    def _told(self, step: Step) -> list[Told]:
        if not self.options.gm and story.is_backstage(step, self._state):
            return []
        newcomer = any(
            isinstance(event, Joined) and not event.character.pc for event in step.events
        )
        lines = [told for event in step.events for told in self._event(event, newcomer=newcomer)]
        lines = [told for told in lines if not self.veil.names(str(told), step.line)]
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
        if isinstance(event, Veiled) and not self.options.gm:
            return
        theirs = any(not self._state[who].pc for who in event.concerns()[:1]) and not isinstance(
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
            else self._state.cast
        )
        for one in (self._state.cast[key] for key in touched if key in self._state.cast):
            for name, gauge in self.system.gauges(one).items() if one.pc else ():
                points = self.charts.setdefault(one.id, {}).setdefault(name, [])
                if not points or points[-1][1] != gauge.left:
                    points.append((self.lines, gauge.left))
                if len(points) > MOST_POINTS:
                    del points[1:-1:2]

    def sheets(self) -> Iterator[tuple[Character, list[Told]]]:
        """Ask once the blocks have been read."""
        for one in self._state.cast.values() if self.options.mechanics else ():
            if not one.retired and (self.options.gm or (one.pc and not self.veil.hides(one))):
                seen = self.veil.character(one)
                lines = sheet_lines(self.system, self._state, seen)
                yield (
                    replace(seen, name=harmless(seen.name)),
                    [replace(told, text=harmless(told.text)) for told in lines],
                )

    def story(self) -> list[str]:
        plot = self.veil.story(self._state.story)
        kinds = (("Thread", plot.threads), ("Clock", plot.clocks))
        purse = [f"The party has {count} {name}" for name, count in plot.purse.items()]
        return [
            *map(harmless, (*(f"{kind}: {one}" for kind, among in kinds for one in among), *purse))
        ]

    def world(self) -> list[Lore]:
        gm = self.options.gm
        found = world.for_the_gm(self._ledger) if gm else world.for_players(self._ledger, self.veil)
        return sorted(found, key=lambda one: (one.kind, one.name))

    def places(self) -> list[str]:
        """And the rest of the world's records, a line each."""
        records = (one for one in self.world() if one.kind != "character")
        return [harmless(": ".join(filter(None, [one.name, one.description]))) for one in records]

    def name_of(self, key: str) -> str | None:
        return name_of(self._final, key)

    def withholds(self, text: str) -> bool:
        return self.veil.names(text)

    def names_the_world(self, text: str) -> bool:
        names = (one.name.casefold().removeprefix("the ") for one in self._final.world.values())
        return any(name and name in text.casefold() for name in names)

    def brings_on(self, entry: Entry, one: Character) -> bool:
        return meeting.brings_on(entry, one, self._final, self.veil)

    def first_meets(self, who: Who, entry: Entry) -> bool:
        """Whether no line of an earlier game session has played them."""
        lines = islice(self._ledger.log.search((), [who], oldest_first=True), 20)
        played = (
            one for one in lines if any(isinstance(s.action, Attempt | Note) for s in one.steps)
        )
        seen = next((one for one in played if self.brings_on(one, self._final[who])), entry)
        return seen.session == entry.session
