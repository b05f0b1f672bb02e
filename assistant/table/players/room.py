"""The game as the site reaches it: seats are asked for, and lines played or passed to the GM."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from assistant.audience.meeting import calls
from assistant.audience.veil import Veil
from assistant.audience.watching import Sight
from assistant.campaigns import Failure
from assistant.screen import seats
from assistant.screen.frames import Answer, Frame, Visitor
from assistant.screen.site import Turned
from assistant.table import commands, doubting, previewing
from assistant.table.hearing import Heard, Hearing
from assistant.table.pending import Pending
from assistant.table.players import rights
from assistant.table.players.player import Player
from assistant.table.players.requests import Requests
from assistant.table.players.showing import Showing
from assistant.table.reply import Reply
from assistant.table.sitting import Sitting
from assistant.text import harmless
from rules.core.actions import Choose, Conceal, Redo, Undo, Unroll
from rules.core.characters import Who
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.telling import Told
from saves.ledger import Ledger
from saves.trouble import StoreError

PATIENCE_SECONDS, REMEMBERED_LINES, MOST_COMPLETIONS = 2, 20, 3
_SENT = "Sent to the GM, to accept or drop."
_NO_COMMANDS = "Commands are the GM's. Say what you do, as in “I search the room”."


class Room:
    def __init__(self, sitting: Sitting, tell: Callable[[list[Told]], None]) -> None:
        self._sitting, self._tell = sitting, tell
        self._file = seats.file_for(sitting.store.path, sitting.store.created)
        self.seating, self.cookie = seats.load(self._file), f"gmtalk-{self._file.stem}"
        self.showing, self.requests = Showing(sitting), Requests()
        self.answers: dict[str, Answer] = {}
        self._hearing = Hearing(lambda: sitting.system, sitting.store.seed, shares=False)
        self._players: dict[str, Player] = {}
        self._last = Frame()

    @property
    def key(self) -> str:
        return self.seating.key

    def save(self) -> None:
        seats.save(self._file, self.seating)

    @contextmanager
    def _floor(self) -> Iterator[None]:
        if not self._sitting.floor.acquire(timeout=PATIENCE_SECONDS):
            raise Turned("The GM's terminal is busy. Try again in a moment.")
        try:
            yield
        finally:
            self._sitting.floor.release()

    def frame(self, whole: bool) -> Frame:
        with self._floor():
            shown = self.showing.frame(whole=whole)
            asked = {one.cookie: one.character for one in self.requests if one.character}
            self._withhold_answers()
            visitors = {
                cookie: Visitor(
                    self._playing(cookie), asked.get(cookie), self.answers.get(cookie, Answer())
                )
                for cookie in {*self.seating.seats, *self.answers, *asked}
            }
            if (frame := replace(shown, visitors=visitors)) != self._last:
                self._last = frame
            return self._last

    def _withhold_answers(self) -> None:
        """Each time, since what an answer names may have been hidden since it was given."""
        veil = Veil(self._sitting.store.state)
        for cookie, answer in self.answers.items():
            if veil.names(" ".join([*answer.lines, *(label for label, _ in answer.buttons)])):
                self.answers[cookie] = Answer(("Ask the GM about that.",))

    def _playing(self, cookie: str) -> str | None:
        """After an undo, the same id may be somebody else's."""
        seat = self.seating.seats.get(cookie)
        one = self._sitting.store.state.cast.get(seat.who.id) if seat else None
        same = seat and one and seat.who.name in (one.name, *one.former)
        return one.id if one and same and one.pc and not (one.retired or one.hidden) else None

    def claim(self, cookie: str, character: str) -> None:
        with self._floor():
            board = self.showing.frame(whole=False).board
            if not (board and character in board.party):
                raise Turned("That character is not in the party.")
            if any(one.cookie == cookie and one.character == character for one in self.requests):
                return
            who = board.party[character].character.who
            held = any(seat.who == who for seat in self.seating.seats.values())
            text = f"someone asks to play {who}" + ", in place of their present player" * held
            self.requests.remove(lambda one: one.cookie == cookie)
            request = self.requests.add(cookie, text, partial(self._seat, cookie, who), character)
            self.answers.pop(cookie, None)
            self._tell([request.told()])

    def _seat(self, cookie: str, who: Who) -> Reply:
        self.unseat(who)
        self.seating.seats[cookie] = seats.Seat(who)
        self.save()
        return Reply.saying(f"{who} has a player.")

    def unseat(self, who: Who) -> bool:
        gone = [cookie for cookie, seat in self.seating.seats.items() if seat.who == who]
        for cookie in gone:
            del self.seating.seats[cookie]
            self._players.pop(cookie, None)
            self.answers[cookie] = Answer(("The GM has freed your seat.",))
        self.requests.remove(lambda one: one.cookie in gone)
        self.save()
        return bool(gone)

    def _player(self, cookie: str, sight: Sight) -> Player:
        if not (key := self._playing(cookie)):
            raise Turned("Pick your character first, and wait for the GM to confirm it.")
        who = sight.view.veil.character(self._sitting.store.state.cast[key]).who
        if cookie not in self._players or self._players[cookie].who != who:
            self._players[cookie] = Player(who, self._hearing)
        self._players[cookie].who = who  # its name may be new
        return self._players[cookie]

    def _is_unseen(self, state: State) -> bool:
        """Whether the game has moved on from what the pages show."""
        return self.showing.paused or self._sitting.system.setting(state, "prep") == "on"

    def _needs_the_gm(self, heard: Heard, player: Player, sight: Sight, line: str) -> bool:
        asks_first = bool(heard.reading.question) and rights.is_own(heard, player.who)
        waits = (self.seating.approving or heard.state.stage.ended) and not asks_first
        return waits or sight.view.withholds(line) or not rights.is_own(heard, player.who)

    def preview(self, cookie: str, line: str) -> tuple[str, list[tuple[str, int]]]:
        with self._floor(), self.showing.looking() as (ledger, sight):
            player, line = self._player(cookie, sight), harmless(line).lstrip()
            if not line or commands.is_command(line) or self._is_unseen(ledger.state):
                return "", []
            state = player.known(sight, ledger.state.talk, line)
            try:
                heard = player.understand(state, line.strip())
                if heard.query:
                    reading = "A question"
                elif rights.is_own(heard, player.who):
                    reading = previewing.of_heard(self._hearing, heard, line).reading
                else:
                    reading = "A request for the GM"
            except Refusal as refusal:
                reading = str(refusal)
            known = previewing.completions(self._hearing.scopes.of(_bare(state)), line)
            found = [one for one in known if one[1] > 2 and not sight.view.withholds(one[0])]
            return "" if sight.view.withholds(reading) else reading, found[:MOST_COMPLETIONS]

    def say(self, cookie: str, line_id: str, line: str, offer: str) -> None:
        with self._floor():
            seat = self.seating.seats.get(cookie)
            if seat and line_id and line_id in seat.sent:
                return
            try:
                self.answers[cookie] = self._hear(cookie, harmless(line).strip(), offer)
            except Refusal as refusal:
                self.answers[cookie] = Answer((str(refusal),), refused=True)
            except (StoreError, Failure) as trouble:
                self._tell([Told("problem", f"A player's line was not saved: {trouble}")])
                raise Turned("That could not be saved, and the GM has been told.") from trouble
            if seat and line_id:
                seat.sent = [*seat.sent, line_id][-REMEMBERED_LINES:]
                self.save()

    def _hear(self, cookie: str, line: str, offer: str) -> Answer:
        with self.showing.looking() as (ledger, sight):
            player = self._player(cookie, sight)
            label, colon, rest = line.partition(":")
            if colon and len(label.split()) < 4 and calls(label, ledger.state[player.who]):
                line = rest.strip()  # it is signed in any case
            state = player.known(sight, ledger.state.talk, line)
            line = _number_of(offer, state) if offer else line
            if not line or commands.is_command(line):
                raise Refusal(_NO_COMMANDS)
            unseen = self._is_unseen(ledger.state)
            heard = player.understand(state, line, afresh=bool(offer))
            if heard.query:
                if unseen:
                    raise Refusal("The GM is busy behind the screen. Ask again in a moment.")
                return player.look_up(state, heard.query)
            if unseen or self._needs_the_gm(heard, player, sight, line):
                return self._request(cookie, player, ledger, heard)
        reply, asked = self._act(heard, player.asked)
        player.remember(heard, asked)
        if reply.status != "asked":
            told = [one for one in reply.lines if not one.text.startswith("Did you mean")]
            self._tell([Told("heading", heard.about.typed), *told])
        return player.answer(heard, reply)

    def _act(self, heard: Heard, asked: Pending | None) -> tuple[Reply, Pending | None]:
        """With a player's open question in the place of the GM's, which it leaves as it was."""
        left: list[Pending | None] = []

        def act(ledger: Ledger) -> Reply:
            waiting, ledger.question = ledger.question, asked.to_json() if asked else None
            reply = self._sitting.hearing.act(ledger, heard, {})
            left.append(Pending.from_json(ledger.question))
            ledger.question = waiting
            return reply

        return self._sitting.write(act), left[0]

    def _request(self, cookie: str, player: Player, ledger: Ledger, heard: Heard) -> Answer:
        if not (heard.answers or any(isinstance(one, Choose) for one in heard.reading.actions)):
            heard = self._as_the_gm_reads(ledger.state, heard)
        reading = heard.reading
        meant = reading.question.text if reading.question else reading.refusal
        meant = meant or doubting.glossed(self._sitting.system, heard.state, reading.actions)
        grant = partial(self._grant, heard, ledger.place)
        self._tell([self.requests.add(cookie, f"{heard.about.typed} ({meant})", grant).told()])
        player.remember(heard, None)
        return Answer((_SENT,))

    def _as_the_gm_reads(self, state: State, heard: Heard) -> Heard:
        """With the whole cast, but the player's "I" and pronouns."""
        talk = replace(state.talk, mentioned=heard.state.talk.mentioned)
        talk = replace(talk, deeds=heard.state.talk.deeds, just_done=heard.state.talk.just_done)
        state = replace(state, house=replace(state.house, me=heard.state.house.me), talk=talk)
        try:
            again = self._sitting.hearing.understand(state, None, heard.about.line)
        except Refusal:  # its words are not for the player
            return heard
        return heard if again.query else replace(again, about=heard.about)

    def _grant(self, heard: Heard, place: tuple[str, int]) -> Reply:
        def act(ledger: Ledger) -> Reply:
            backward = Undo | Redo | Unroll | Conceal
            if ledger.place != place and any(
                isinstance(a, backward) for a in heard.reading.actions
            ):
                raise Refusal("Other lines have been played since, so that would fall on another.")
            waiting, ledger.question = ledger.question, None
            reply = self._sitting.hearing.act(ledger, replace(heard), {})
            open_ = Pending.from_json(waiting)
            if ledger.question and open_ and open_.kind != "doubt":
                raise Refusal("Answer your own open question first, or say “cancel”.")
            ledger.question = ledger.question or waiting
            return reply

        return self._sitting.write(act)


def _number_of(offer: str, state: State) -> str:
    numbers = (str(at) for at, one in enumerate(state.stage.offers, 1) if one.id == offer)
    if number := next(numbers, None):
        return number
    raise Refusal("That offer is no longer open.")


def _bare(state: State) -> State:
    """For completions, which must not list what is on an NPC's sheet."""
    cast = {
        key: one if one.pc else replace(one, traits=(), belongings=(), counters={}, aliases=())
        for key, one in state.cast.items()
    }
    return replace(state, cast=cast)
