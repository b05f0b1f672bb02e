"""Carrying out a player's line at the GM's table: at once, or when the GM accepts it."""

from dataclasses import replace

from assistant.table.hearing import Heard
from assistant.table.pending import Pending
from assistant.table.reply import Reply
from assistant.table.sitting import Sitting
from rules.core.actions import Choose, Conceal, Redo, Undo, Unroll
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.telling import Told
from saves.ledger import Ledger


def at_once(sitting: Sitting, heard: Heard, asked: Pending | None) -> tuple[Reply, Pending | None]:
    """With a player's open question in the place of the GM's, which it leaves as it was."""
    left: list[Pending | None] = []

    def act(ledger: Ledger) -> Reply:
        waiting, ledger.question = ledger.question, asked.to_json() if asked else None
        reply = sitting.hearing.act(ledger, heard, {})
        left.append(Pending.from_json(ledger.question))
        ledger.question = waiting
        return reply

    return sitting.write(act, by_a_player=True), left[0]


def as_the_gm_reads(sitting: Sitting, state: State, heard: Heard) -> Heard:
    """With the whole cast, but the player's "I" and pronouns."""
    if heard.answers or any(isinstance(one, Choose) for one in heard.reading.actions):
        return heard
    talk = replace(state.talk, mentioned=heard.state.talk.mentioned)
    talk = replace(talk, deeds=heard.state.talk.deeds, just_done=heard.state.talk.just_done)
    state = replace(state, house=replace(state.house, me=heard.state.house.me), talk=talk)
    try:
        again = sitting.hearing.understand(state, None, heard.about.line)
    except Refusal:  # its words are not for the player
        return heard
    return heard if again.query else replace(again, about=heard.about)


def let_go(sitting: Sitting, unanswered: Pending) -> Reply:
    def act(ledger: Ledger) -> Reply:
        sitting.hearing.let_go(ledger, unanswered)
        return Reply("noted", [Told("remark", "Its question went unanswered, so it is narration.")])

    return sitting.write(act, by_a_player=True)


def _is_stale(heard: Heard, now: State) -> bool:
    """Whether it points at a last line, a character or an offer that is no longer the same."""
    actions, was = heard.reading.actions, heard.state
    people = [who for action in actions for who in action.mentions()]
    same = [w for w in people if (one := now.cast.get(w.id)) and w.name in (one.name, *one.former)]
    choices = [action for action in actions if isinstance(action, Choose)]
    offers = [one for one in was.stage.offers if any(map(one.answers, choices))][:1]
    backward = any(isinstance(one, Undo | Redo | Unroll | Conceal) for one in actions)
    return backward or same != people or any(one not in now.stage.offers for one in offers)


def granted(sitting: Sitting, heard: Heard, place: tuple[str, int]) -> Reply:
    def act(ledger: Ledger) -> Reply:
        if ledger.place != place and _is_stale(heard, ledger.state):
            raise Refusal("The game has moved on, so that would no longer do what was meant.")
        waiting, ledger.question = ledger.question, None
        reply = sitting.hearing.act(ledger, replace(heard), {})
        open_ = Pending.from_json(waiting)
        if ledger.question and open_ and open_.kind != "doubt":
            raise Refusal("Answer your own open question first, or say “cancel”.")
        ledger.question = ledger.question or waiting
        return reply

    return sitting.write(act)
