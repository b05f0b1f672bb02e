"""What the prompt shows while a line is being typed. None of it needs a terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from assistant.table import commands, views
from assistant.table.hearing import Heard, Hearing
from assistant.table.sitting import Sitting
from assistant.text import LONGEST_LINE, harmless
from grammar.cast.scope import Scope
from grammar.parsing.tagging import tag
from grammar.text.lexicon import lexicon
from grammar.text.words import fold
from rules.core.actions import Attempt, Correct
from rules.core.odds import percent
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.system import System
from rules.notebook.resolving import as_rolled

_STYLES = {"NAME": "name", "TRAIT": "trait", "SKILL": "skill", "MOVE": "skill"}
MOST_COMPLETIONS = 12


@dataclass(frozen=True)
class Preview:
    line: str = ""
    reading: str = ""
    marks: tuple[tuple[int, int, str], ...] = ()  # start, end and style of what was recognised


def preview(sitting: Sitting, line: str) -> Preview:
    if not line.strip() or commands.is_command(line) or "\n" in line or len(line) > LONGEST_LINE:
        return Preview(line)
    try:
        return of_heard(sitting.hearing, sitting.foresee(harmless(line).strip()), line)
    except Refusal as refusal:
        return Preview(line, str(refusal))


def of_heard(hearing: Hearing, heard: Heard, line: str) -> Preview:
    reply, tagged = hearing.preview(heard), tag(line, hearing.scopes.of(heard.state))
    sure = [span for span in tagged.spans(*_STYLES) if span.weight >= 18]
    marks = tuple(
        (tagged.words[s.start].start, tagged.words[s.end - 1].end, _STYLES[s.tag]) for s in sure
    )
    action = next(iter(heard.reading.actions), None)
    attempt = action.action if isinstance(action, Correct) else action
    text = " | ".join(map(str, reply.lines))
    if (
        isinstance(attempt, Attempt)
        and attempt is action
        and attempt.total is None
        and not attempt.figures
    ):
        try:
            rolled = as_rolled(hearing.system, heard.state, attempt)
            text = f"{percent(hearing.system.odds(heard.state, rolled)[0].success)} · {text}"
        except Refusal as refusal:
            text = str(refusal)
    return Preview(line, text, marks)


def standing(system: System, state: State) -> tuple[str, str]:
    """The scene and turn, and the party's tracks."""
    up = f" · {state[state.stage.turns.whose].name} is up" if state.stage.turns else ""
    party = [f"{_short(one.name)} {system.brief(one)}" for one in state.party()[:8]]
    up += " · prep mode" * (system.setting(state, "prep") == "on")
    return views.where(state) + up, " | ".join(party)


def _short(name: str) -> str:
    return next(
        (
            part
            for part in name.split()
            if not part.endswith(".") and part.lower() not in lexicon().classes["person"] | {"the"}
        ),
        name,
    )


def completions(scope: Scope, before: str) -> Iterator[tuple[str, int]]:
    """Each completion of the text before the cursor, and how many characters it replaces."""
    if before.startswith("/") and " " not in before:
        yield from ((name, len(before)) for name in commands.COMMANDS if name.startswith(before))
        return
    state, words = scope.state, scope.wording.vocabulary
    cast = sorted(
        (one for one in state.cast.values() if not one.retired), key=lambda one: not one.present
    )
    names = [
        part
        for one in cast
        for part in (one.name, *one.aliases, *one.name.split()[1:])
        if len(part) > 3
    ]
    traits = [trait.name for one in state.here() for trait in one.traits]
    traits += [name for one in state.here() for name in (*one.counters, *one.belongings)]
    names += [one.name.removeprefix("The ") for one in state.world.values() if one.name]
    typed, found = before[-80:].split(" "), dict[str, int]()
    for count in (4, 3, 2, 1):
        start = " ".join(typed[-count:])
        key = fold(start)
        for name in (
            [*names, *traits, *words.skills, *words.moves, *words.catalogue]
            if len(key) > 1 and len(typed) >= count
            else ()
        ):
            if fold(name).startswith(key) and fold(name) != key and len(found) < MOST_COMPLETIONS:
                found.setdefault(name, len(start))
        if found:
            break
    yield from found.items()
