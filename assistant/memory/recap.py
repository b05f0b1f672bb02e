"""A session in a few sentences to read aloud, from what the players may see."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from assistant.audience.view import View
from assistant.audience.wording import words
from assistant.memory.gists import gist
from assistant.text import shortened
from grammar.text.lexicon import lexicon
from grammar.text.words import split
from rules.core.actions import Attempt, Compel, Note
from rules.core.characters import Who
from rules.core.events import Event
from rules.core.keeping import Kept
from rules.core.sheet_events import Damaged, Described
from rules.core.state import State
from rules.core.story import FOE
from rules.core.telling import Told, listed
from rules.notebook.counters import Counted
from rules.solo.npcs import Conjure
from rules.solo.oracle import Divined
from rules.solo.threads import ClockMoved, ThreadMoved
from saves.log import Entry

MOST_SENTENCES, MOST_LINES, LONGEST_SENTENCE = 8, 2000, 240
_LEANING = ("it", "he", "she", "they", "that", "this", "and", "but", "so", "then")
_OUT = "{} fell"
_MET = "the party met {}"
TURNING_POINT, NEWS, TELLING, PASSING = 9, 6, 4, 2


@dataclass
class _Moment:
    """What several people or things did alike in one scene makes one sentence."""

    weight: float
    entry: Entry
    sentence: str  # with {} for the names
    names: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        text = self.sentence.format(listed(self.names)) if self.names else self.sentence
        return text[:1].upper() + text[1:] + "." * (text[-1:].isalnum() or text.endswith(")"))


def _of_event(event: Event, state: State) -> Iterator[tuple[float, str, str]]:
    who = getattr(event, "who", None)
    one = state.cast.get(who.id) if who else None
    match event:
        case Damaged(drops=True) if one:
            minor = not one.pc and one.name[-1].isdigit()
            yield NEWS if minor else TURNING_POINT, "{} fell", one.name
        case Described(flags={"out": True}) if one and not one.retired:
            yield TURNING_POINT, _OUT, one.name
        case Described(flags={"present": False}) if (
            one and one.played and not (one.ally or one.out or one.retired)
        ):
            yield NEWS if one.name[-1].isdigit() else TURNING_POINT, "{} got away", one.name
        case Kept(among="belongings", added=True) if one and one.pc and one.played:
            yield TELLING + 1, f"{_plain(one.name)} picked up {{}}", event.text
        case Counted(sets=False) if event.amount > 0 and (not who or (one and one.pc)):
            name = _plain(one.name) if one else "the party"
            yield TELLING - 1, f"{name} gained {{}}", f"{event.amount} {event.name}"
        case ThreadMoved() if event.what != "advance" and event.thread.kind != FOE:
            opened = event.thread.open
            if opened and event.thread.name not in [t.name for t in state.story.threads if t.open]:
                return
            yield NEWS + 2, "still to do: {}" if opened else "settled: {}", event.thread.name
        case ClockMoved() if event.full:
            yield TURNING_POINT, "time ran out on {}", event.clock.name


def _plain(name: str) -> str:
    return name.replace("{", "{{").replace("}", "}}")


def _narration(entry: Entry, note: Note, view: View) -> float:
    said = split(entry.words)
    # A brief line in lower case, or one with figures, may be an order gone astray.
    stray = entry.words[0].islower() and len(said) < 8
    if len(said) < 2 or note.shop_talk or entry.words.endswith("?"):
        return 0
    turns = sum(lexicon().is_a(word, "momentous") for word in said)
    named = bool(note.about) + 1.5 * view.names_the_world(entry.words)
    # Read aloud by itself, a short line or one that leans on the last says little.
    weight = PASSING + (named + 3 * min(turns, 1.5) + 2) * (
        1 if turns and note.about and len(said) < 5 else min(len(said), 14) / 14
    )
    stray |= any(word.key == "not" for word in said[:3])
    return 1 if stray else weight - 3 * (said[0].key in _LEANING) - bool(note.speaker)


def _of_line(entry: Entry, view: View) -> Iterator[_Moment]:
    actions = [step.action for step in entry.steps]
    events = [event for step in entry.steps for event in step.events]
    if entry.note and (weight := _narration(entry, entry.note, view)):
        yield _Moment(weight, entry, shortened(words(entry), LONGEST_SENTENCE))
    elif any(isinstance(one, Divined) and one.answer.startswith("yes") for one in events):
        yield _Moment(TELLING, entry, gist(entry))
    elif any(isinstance(one, Compel | Conjure) for one in actions):
        yield _Moment(PASSING + 1, entry, gist(entry))
    elif actions and isinstance(deed := actions[0], Attempt):
        yield _Moment(PASSING + (deed.kind not in ("attack", "defend")), entry, gist(entry))


def _moments(view: View) -> list[_Moment]:
    state, found, met = view.now(), list[_Moment](), set[Who]()
    alike: dict[tuple[int, str], _Moment] = {}
    entries = [one for one in view.newest(MOST_LINES) if not (one.aside or one.retold.struck)]
    for entry in reversed(entries):
        played = (step for step in entry.steps if isinstance(step.action, Attempt | Note))
        people = {who for step in played for who in step.mentions() if who.id in state.cast} - met
        people = {who for who in people if view.brings_on(entry, state[who])}
        met |= people
        new = [state[who] for who in sorted(people, key=str) if view.first_meets(who, entry)]
        news: list[tuple[float, str, str]] = [
            (NEWS, _MET, one.name) for one in new if not one.pc and not one.name[-1].isdigit()
        ]
        events = [
            e for step in entry.steps for e in step.events if entry.scene or not isinstance(e, Kept)
        ]
        news += [one for event in events for one in _of_event(event, state)]
        if any(word.among("surrender", "yield", "concede", "give") for word in split(entry.words)):
            news = [(w, "{} gave in" if text == _OUT else text, name) for w, text, name in news]
        for weight, sentence, name in (one for one in news if not view.withholds(one[2])):
            within = 0 if sentence == _MET else entry.scene
            moment = alike.setdefault(
                (within, sentence), _Moment(weight + 2 * (not within), entry, sentence)
            )
            found += [moment] * (not moment.names)
            moment.weight = max(moment.weight, weight)
            moment.names += [name] * (name not in moment.names)
        found += _of_line(entry, view)
    # Where it left off is what the table most needs to hear.
    for last in [one for one in found if one.entry.note and one.weight > TELLING][-1:]:
        last.weight += 3
    return found


def told(view: View) -> list[Told]:
    headings = {(one.part, one.number): one for one in view.contents()}
    session, moments = view.options.session or 1, _moments(view)
    chosen: list[_Moment] = []
    for _ in moments[:MOST_SENTENCES]:
        # Each sentence that a scene has makes its next one count for less.
        rest = (one for one in moments if not any(one is other for other in chosen))
        chosen.append(max(rest, key=lambda one: one.weight - 0.7 * _in_scene(chosen, one)))
    chosen.sort(key=lambda one: one.entry.id)
    lines = [Told("heading", str(headings.get(("Session", session), f"Session {session}")))]
    met = [one for one in chosen if one.sentence == _MET and len(one.names) > 2]
    chosen = [one for one in chosen if one not in met]
    for scene in dict.fromkeys(one.entry.scene for one in chosen):
        heading = headings.get(("Scene", scene))
        lead = f"{heading.title}: " if heading and heading.title else ""
        lines.append(
            Told("text", lead + " ".join(str(one) for one in chosen if one.entry.scene == scene))
        )
    lines += [
        Told("text", f"Along the way, {one.sentence.format(listed(one.names))}.") for one in met
    ]
    return lines if chosen or met else [*lines, Told("remark", "Nothing has happened yet.")]


def _in_scene(chosen: list[_Moment], moment: _Moment) -> int:
    return sum(one.entry.scene == moment.entry.scene for one in chosen)
