"""Who plays whom."""

from functools import partial

from assistant.audience.veil import Veil
from assistant.screen import seats
from assistant.screen.frames import Answer, Visitor
from assistant.table.players.requests import Request, Requests
from assistant.table.reply import Reply
from assistant.table.sitting import Sitting
from rules.core.characters import Who

REMEMBERED_LINES = 20


class Usher:
    def __init__(self, sitting: Sitting) -> None:
        self._store = sitting.store
        self._file = seats.file_for(sitting.store.path, sitting.store.created)
        self.seating, self.cookie = seats.load(self._file), f"gmtalk-{self._file.stem}"
        self.requests = Requests()
        self.answers: dict[str, Answer] = {}  # what each was last told

    def save(self) -> None:
        seats.save(self._file, self.seating)

    def playing(self, cookie: str) -> str | None:
        """After an undo, the same id may be somebody else's."""
        seat = self.seating.seats.get(cookie)
        one = self._store.state.cast.get(seat.who.id) if seat else None
        same = seat and one and seat.who.name in (one.name, *one.former)
        return one.id if one and same and one.pc and not (one.retired or one.hidden) else None

    def visitors(self) -> dict[str, Visitor]:
        veil = Veil(self._store.state)
        for cookie, answer in self.answers.items():  # what one names may have been hidden since
            if veil.names(" ".join([*answer.lines, *(label for label, _ in answer.buttons)])):
                self.answers[cookie] = Answer(("Ask the GM about that.",))
        asked = {one.cookie: one.character for one in self.requests if one.character}
        return {
            one: Visitor(self.playing(one), asked.get(one), self.answers.get(one, Answer()))
            for one in {*self.seating.seats, *self.answers, *asked}
        }

    def ask_for(self, cookie: str, who: Who) -> Request | None:
        """None, if they have asked already."""
        if any(one.cookie == cookie and one.character == who.id for one in self.requests):
            return None
        held = any(seat.who == who for seat in self.seating.seats.values())
        text = f"someone asks to play {who}" + ", in place of their present player" * held
        self.requests.remove(lambda one: one.cookie == cookie and one.character is not None)
        self.answers.pop(cookie, None)
        return self.requests.add(cookie, text, partial(self._seat, cookie, who), who.id)

    def _seat(self, cookie: str, who: Who) -> Reply:
        self.unseat(who)
        self.seating.seats[cookie] = seats.Seat(who)
        self.save()
        return Reply.saying(f"{who} has a player.")

    def unseat(self, who: Who) -> None:
        gone = [cookie for cookie, seat in self.seating.seats.items() if seat.who == who]
        for cookie in gone:
            del self.seating.seats[cookie]
            self.answers[cookie] = Answer(("The GM has freed your seat.",))
        self.requests.remove(lambda one: one.cookie in gone)
        self.save()

    def has_sent(self, cookie: str, line_id: str) -> bool:
        return cookie in self.seating.seats and line_id in self.seating.seats[cookie].sent

    def note_sent(self, cookie: str, line_id: str) -> None:
        if line_id and (seat := self.seating.seats.get(cookie)):
            seat.sent = [*seat.sent, line_id][-REMEMBERED_LINES:]
            self.save()
