"""The game as the site reaches it: seats are asked for, and lines played or passed to the GM."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from assistant.audience.meeting import calls
from assistant.audience.watching import Sight
from assistant.campaigns import Failure
from assistant.screen import frames
from assistant.screen.frames import Answer, Frame
from assistant.screen.site import Turned
from assistant.table import commands, doubting, previewing
from assistant.table.hearing import Heard, Hearing
from assistant.table.players import relaying
from assistant.table.players.player import Player
from assistant.table.players.showing import Showing
from assistant.table.players.usher import Usher
from assistant.table.sitting import Sitting
from assistant.text import harmless
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.telling import Told
from saves.trouble import StoreError

PATIENCE_SECONDS, MOST_COMPLETIONS = 2, 3
_DONE = ("done", "i'm done", "pass")
_SENT = "Sent to the GM, to accept or drop."
_NO_COMMANDS = "Commands are the GM's. Say what you do, as in “I search the room”."


class Room:
    def __init__(self, sitting: Sitting, tell: Callable[[list[Told]], None]) -> None:
        self._sitting, self._tell = sitting, tell
        self.usher, self.showing = Usher(sitting), Showing(sitting)
        self.cookie = self.usher.cookie
        self._hearing = Hearing(lambda: sitting.system, sitting.store.seed, shares=False)
        self._players: dict[str, Player] = {}
        self._last = Frame()

    @property
    def key(self) -> str:
        return self.usher.seating.key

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
            frame = replace(self.showing.frame(whole=whole), visitors=self.usher.visitors())
            self._last = self._last if frame == self._last else frame
            return self._last

    def claim(self, cookie: str, character: str) -> None:
        with self._floor():
            board = self.showing.frame(whole=False).board
            if not (board and character in board.party):
                raise Turned("That character is not in the party.")
            if request := self.usher.ask_for(cookie, board.party[character].character.who):
                self._tell([request.told()])

    def _player(self, cookie: str, sight: Sight) -> Player:
        if not (key := self.usher.playing(cookie)):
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
        waits = self.usher.seating.approving or heard.state.stage.ended
        waits = waits and not heard.reading.question  # the player can settle that first
        return waits or sight.view.withholds(line) or not player.owns(heard)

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
                elif player.owns(heard):
                    reading = previewing.of_heard(self._hearing, heard, line).reading
                else:
                    reading = "A request for the GM"
            except Refusal as refusal:
                reading = str(refusal)
            known = previewing.completions(self._hearing.scopes.of(state), line)
            found = [one for one in known if one[1] > 2 and not sight.view.withholds(one[0])]
            return "" if sight.view.withholds(reading) else reading, found[:MOST_COMPLETIONS]

    def say(self, cookie: str, line_id: str, line: str, offer: str) -> None:
        with self._floor():
            if self.usher.has_sent(cookie, line_id):
                return
            try:
                answer = self._hear(cookie, harmless(line).strip(), offer)
            except Refusal as refusal:
                answer = Answer((str(refusal),), refused=True)
            except (StoreError, Failure) as trouble:
                self._tell([Told("problem", f"A player's line was not saved: {trouble}")])
                raise Turned("That could not be saved, and the GM has been told.") from trouble
            self.usher.answers[cookie] = answer
            self.usher.note_sent(cookie, line_id)

    def _hear(self, cookie: str, line: str, offer: str) -> Answer:
        with self.showing.looking() as (ledger, sight):
            player = self._player(cookie, sight)
            label, colon, rest = line.partition(":")
            if colon and len(label.split()) < 4 and calls(label, ledger.state[player.who]):
                line = rest.strip()  # it is signed in any case
            state = player.known(sight, ledger.state.talk, line)
            line = _number_of(offer, state) if offer else line
            line = (
                "end my turn" if state.stage.turns and line.lower().strip(".!") in _DONE else line
            )
            if not line or commands.is_command(line):
                raise Refusal(_NO_COMMANDS)
            unseen = self._is_unseen(ledger.state)
            heard = player.understand(state, line, afresh=bool(offer))
            if heard.query:
                if unseen:
                    raise Refusal("The GM is busy behind the screen. Ask again in a moment.")
                return self._asked(cookie, player, heard)
            referred = unseen or self._needs_the_gm(heard, player, sight, line)
        if referred:
            return self._request(cookie, player, heard)
        reply, asked = relaying.at_once(self._sitting, heard, player.asked)
        player.remember(heard, asked)
        if reply.status != "asked":
            told = [one for one in reply.lines if not one.text.startswith("Did you mean")]
            self._tell([Told("heading", heard.about.typed), *told])
        return player.answer(heard, reply)

    def _asked(self, cookie: str, player: Player, heard: Heard) -> Answer:
        """A question leaves the buttons of whatever else is open."""
        if not (answer := player.look_up(heard)):
            self._tell([Told("question", f"{player.who} asks: {heard.about.line}")])
            answer = Answer(("The GM has your question.",))
        before = self.usher.answers.get(cookie, Answer())
        return replace(answer, buttons=before.buttons if player.asked else ())

    def _request(self, cookie: str, player: Player, heard: Heard) -> Answer:
        if (left := player.asked) and left.kind != "doubt" and not heard.answers:
            player.asked = None
            self._tell([Told("heading", left.typed), *relaying.let_go(self._sitting, left).lines])
        with self._sitting.store.reading() as ledger:
            heard = relaying.as_the_gm_reads(self._sitting, ledger.state, heard)
        reading = heard.reading
        meant = reading.question.text if reading.question else reading.refusal
        meant = meant or doubting.glossed(self._sitting.system, heard.state, reading.actions)
        grant = partial(relaying.granted, self._sitting, heard, ledger.place)
        request = self.usher.requests.add(cookie, f"{heard.about.typed} ({meant})", grant)
        self._tell([request.told()])
        player.remember(heard, None)
        return Answer((_SENT,))


def _number_of(offer: str, state: State) -> str:
    numbers = (
        str(at) for at, one in enumerate(state.stage.offers, 1) if frames.button_of(one) == offer
    )
    if number := next(numbers, None):
        return number
    raise Refusal("That offer is no longer open.")
