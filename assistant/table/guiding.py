"""Making a PC one question at a time. Each answer is logged as the line that it stands for."""

import re
from dataclasses import replace

from assistant.table.pending import Pending
from assistant.table.reply import Reply, Status
from grammar import reader
from grammar.cast.scope import Scope
from grammar.reading import Reading
from rules.core import casting
from rules.core.actions import Note, Undo
from rules.core.edits import Create, Edit
from rules.core.refusal import Refusal
from rules.core.system import Procedure, System
from rules.core.telling import Told
from rules.solo.decks import genre_of
from rules.solo.inventing import WHICH_GENRE
from saves.ledger import Ledger

_ONWARD = ("", "next", "done", "skip", "no", "none", "no more", "that's it", "that's all")
_STOP = ("stop", "cancel", "quit", "finish", "finished", "enough")
_FINISHED = 1000


def understand(
    system: System, scope: Scope, guide: Pending, line: str
) -> tuple[Reading, Pending] | None:
    """None when the line is play, and so leaves the guide."""
    said, pupil = line.lower().rstrip(".!"), scope.state.cast.get(guide.pupil or "")
    if said in _STOP or (said in _ONWARD and not pupil):
        return Reading(), replace(guide, step=_FINISHED)
    if said in _ONWARD:
        return Reading(), replace(guide, step=guide.step + 1)
    if said == "back":
        return Reading(), replace(guide, step=max(0, guide.step - 1))
    line = re.sub(r"(?i)^(?:(?:oh|and|also|plus)\b[, ]*)+", "", line) or line
    line = line if pupil else re.sub(r"(?i)^(?:my (?:character|name) is|i am|i'm) ", "", line)
    template = system.guide(scope.state, pupil)[guide.step].line if pupil else "new pc {answer}"
    meant = template.format(name=pupil and pupil.name, answer=line)
    plain, reading = reader.read(line, scope), reader.read(meant, scope)
    if pupil and plain.actions == [Undo()]:
        return plain, replace(guide, line=line)
    if plain.refusal or reading.refusal:
        raise Refusal(plain.refusal or reading.refusal)
    # A bare "Vehicle 2" is an answer, though elsewhere it would be a roll for whoever is meant.
    guessed = any(guess.startswith("who =") for guess in plain.guesses)
    if plain.secret:
        return None
    plays = not guessed and any(
        not isinstance(action, Note | Edit | Create) for action in plain.actions
    )
    if (
        pupil
        and not reading.question
        and not isinstance(reading.actions[0], Edit)
        and plain.actions
        and isinstance(plain.actions[0], Edit)
    ):
        reading, meant = plain, line
    if (
        reading.actions
        and all(isinstance(action, Edit | Create | Procedure) for action in reading.actions)
        and (pupil or not plays)
    ):
        newest = casting.next_id(scope.state)
        return reading, replace(guide, line=meant, pupil=guide.pupil or newest)
    if plays:
        return None
    if reading.question and not pupil:
        raise Refusal(f"{reading.question.text} Give another name.")
    raise Refusal("That is not like the example. Try again, say “next” to go on, or “stop”.")


def ask(system: System, ledger: Ledger, guide: Pending, reply: Reply) -> Reply:
    state = ledger.state
    pupil = state.cast.get(guide.pupil or "")
    steps = system.guide(state, pupil) if pupil else ()
    if guide.pupil and not pupil:  # their making has been undone
        guide = Pending("guide")
    if guide.step >= max(len(steps), 1):
        if pupil:
            reply.lines += [
                Told("heading", f"{pupil.name} is ready"),
                *system.sheet(state, pupil)[1],
            ]
            if system.setting(state, "solo") == "on" and not state.stage.scene:
                reply.lines.append(
                    Told("offer", "Say “opening situation” to begin, or “new scene:” and your own.")
                )
                if not genre_of(state):
                    reply.lines.insert(-1, Told("question", WHICH_GENRE))
        return replace(reply, lines=reply.lines or [Told("remark", "Stopped.")])
    text = (
        f"{steps[guide.step].question} “next” goes on."
        if pupil
        else "What is the character called? Add a pronoun if you like, as in “Ada Finch (she)”."
    )
    ledger.question = guide.to_json()
    status: Status = "done" if reply.lines else "asked"
    return replace(reply, status=status, lines=[*reply.lines, Told("question", text)])
