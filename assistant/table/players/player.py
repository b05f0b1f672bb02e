"""One player's lines, read as their character and in the light of what the players know."""

from collections.abc import Iterable
from dataclasses import replace

from assistant.audience.sheets import sheet_lines
from assistant.audience.watching import Sight
from assistant.screen import board
from assistant.screen.frames import Answer
from assistant.table import doubting, queries, telling, views
from assistant.table.hearing import Heard, Hearing
from assistant.table.pending import Pending
from assistant.table.players import rights
from assistant.table.reply import Reply
from rules.core.actions import BareDice, Choose, DiceOdds, Odds, Project, Recall, Rule, Show
from rules.core.characters import Character, Who
from rules.core.minding import KEPT_IN_MIND
from rules.core.play import line_of
from rules.core.refusal import Refusal
from rules.core.state import State, Talk
from rules.core.telling import Told


class Player:
    """What one speaker has in mind. Nothing here changes the campaign."""

    def __init__(self, who: Who, hearing: Hearing) -> None:
        self.who, self.hearing = who, hearing
        self.asked: Pending | None = None
        self._mentioned: tuple[Who, ...] = ()
        self._scene = 0

    def known(self, sight: Sight, talk: Talk, line: str) -> State:
        """The campaign as they know it, with their own "I", pronouns, deeds and offers."""
        state = sight.present(f"{line} {self.asked.line}" if self.asked else line)
        state = replace(state, cast={key: _as_seen(one, line) for key, one in state.cast.items()})
        if self.asked and self.asked.logged and not sight.view.shows(self.asked.logged):
            self.asked = None  # the GM has hidden that line, or taken it back
        own = self._mentioned if self._scene == state.stage.scene else ()
        mentioned = dict.fromkeys(who for who in (*own, *sight.spoken_of()) if who.id in state.cast)
        deeds = tuple(
            deed
            for deed in talk.deeds
            if self.who in deed.action.people()
            and all(who.id in state.cast for who in deed.action.people())
            and sight.view.shows(line_of(deed.step))
        )
        offers = tuple(one for one in state.stage.offers if one.step and one.owner == self.who)
        return replace(
            state.staging(offers=offers),
            house=replace(state.house, me=self.who.id, entries={}),
            talk=Talk(tuple(mentioned), deeds, talk.just_done and bool(deeds)),
        )

    def understand(self, state: State, line: str, *, afresh: bool = False) -> Heard:
        heard = self.hearing.understand(state, None if afresh else self.asked, line)
        heard.about = replace(heard.about, by=self.who)
        heard.reading.actions = [
            replace(one, who=one.who or self.who) if isinstance(one, BareDice) else one
            for one in heard.reading.actions
        ]
        taken = (one.offer for one in heard.reading.actions if isinstance(one, Choose))
        labels = {offer.id: offer.label for offer in state.stage.offers}
        if heard.about.line.isdigit() and (label := labels.get(next(taken, None) or "")):
            heard.about = replace(heard.about, line=label)  # a number would mean nothing in the log
        return heard

    def owns(self, heard: Heard) -> bool:
        return rights.is_own(heard, self.who, self.hearing.scopes.of(heard.state))

    def remember(self, heard: Heard, asked: Pending | None) -> None:
        named = (who for one in heard.reading.actions for who in one.mentions())
        before = self._mentioned if self._scene == heard.state.stage.scene else ()
        self._mentioned = tuple(dict.fromkeys([*named, *before]))[:KEPT_IN_MIND]
        self._scene = heard.state.stage.scene
        if asked and asked.question:  # so that the answer teaches the campaign nothing
            asked = replace(asked, question=replace(asked.question, unknown=""))
        self.asked = asked

    def look_up(self, heard: Heard) -> Answer | None:
        """None, if it is a question for the GM."""
        system, state = self.hearing.system, heard.state
        match query := heard.query:
            case Show(target=Who() as who) if state[who].pc:
                return _saying([Told("heading", who.name), *sheet_lines(system, state, state[who])])
            case Show(target=Who() as who):
                return Answer((f"{who} is {board.health(system, state[who])}.",))
            case Show(view="everyone" | "offers" | "story", lore=None) if not heard.reading.guesses:
                party = replace(
                    state.staging(offers=()), cast={one.id: one for one in state.party()}
                )
                up = [
                    Told("text", f"{state[t.whose].name} is up.") for t in [state.stage.turns] if t
                ]
                return _saying(up + views.everyone(system, party.staging(turns=None))[1:])
            case Odds() if all(one.actor == self.who for one in query.attempts):
                return _saying(queries.of_the_rules(system, state, query).lines)
            case DiceOdds() | Rule():
                return _saying(queries.of_the_rules(system, state, query).lines)
            case Project() | Recall(what="search" | "secrets" | "briefing" | "history"):
                raise Refusal("That is the GM's alone.")
        return None

    def answer(self, heard: Heard, reply: Reply) -> Answer:
        """The outcome is left to the story, which knows how much of it may be told."""
        reading, system = heard.reading, self.hearing.system
        if asked := reading.question:
            options = [(label, str(at)) for at, (label, _) in enumerate(asked.options, 1)]
            return Answer((asked.text,), tuple(options))
        if reply.status == "asked":
            return _saying(told for told in reply.lines if told.role == "question")
        readings = (doubting.glossed(system, heard.state, s.actions) for s in reading.suggestions)
        buttons = tuple(zip(readings, "ab", strict=False))
        said = reading.refusal or ("Noted." if reply.status == "noted" else "Played.")
        said = "The GM has the result." if reply.secret else said
        doubts = map(str, telling.doubts(reading))
        return Answer((" ".join([said, *doubts, *["Did you mean:"] * bool(buttons)]),), buttons)


def _as_seen(one: Character, line: str) -> Character:
    """Of an NPC's sheet, a player knows only what they can name."""
    traits = tuple(trait for trait in one.traits if trait.name.casefold() in line.casefold())
    return one if one.pc else replace(one, traits=traits, belongings=(), counters={}, always=())


def _saying(lines: Iterable[Told]) -> Answer:
    return Answer(tuple(map(str, lines)))
