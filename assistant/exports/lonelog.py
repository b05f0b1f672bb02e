"""Lonelog 1.7, the notation that solo players keep logs in."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from assistant.audience.blocks import Deed, Heading, Prose
from assistant.audience.view import View
from assistant.exports.texts import markdown_text
from rules.core.actions import Attempt
from rules.core.characters import Character
from rules.core.events import Consulted, Rolled
from rules.solo.oracle import Divined
from rules.solo.tables import TableRolled
from rules.solo.threads import ClockMoved, ThreadMoved

_ROUND = str.maketrans("[]", "()")  # square brackets would open a tag
_NOTATION = re.compile(r"(?i)^(?:[@?]|(?:d|tbl|gen|\((?:note|retcon)|(?:PC|N)(?: ?\(.*?\))?):)")
_WIDE = str.maketrans("@?:", "＠？：")
_LOOKALIKES = str.maketrans({"|": "¦", "[": "［", "]": "］", "`": "ˋ"})


def text(words: str) -> str:
    """Lonelog has no escapes, so its marks become characters that only look like them."""
    return words.replace("->", "→").replace("=>", "⇒").translate(_LOOKALIKES)


def _prose(words: str) -> str:
    return markdown_text(_NOTATION.sub(lambda found: found[0].translate(_WIDE), text(words)))


def _tag(view: View, one: Character, was: Character | None) -> str:
    """Tags accumulate, so a state that has ended is struck out."""
    gauges = view.system.gauges(one).items() if one.pc or view.options.gm else ()
    states = [f"{name[0].upper()}{name[1:]} {gauge.left}" for name, gauge in gauges]
    states += ["out"] if one.out else ["-out"] if was and was.out else []
    # A tag's name is its identity: after a rename it keeps the first, and notes the new one.
    first = was.name if was else one.name
    states += [f"now called {text(one.name)}"] * (one.name != first)
    return f"[{'PC' if one.pc else 'N'}:{'|'.join([text(first), *states])}]"


def _roll(deed: Deed, roll: Rolled) -> str:
    action = deed.step.action
    parts = ["d:", text(roll.label.rstrip(":")), f"{_dice(roll)}={roll.total}"]
    if isinstance(action, Attempt) and not roll.label:
        pair = "+".join(filter(None, [action.attribute, action.skill]))
        label = "Defence" if roll.who != action.actor else action.move or pair
        factors = [
            f"{'-' if (one.trait.kind == 'flaw') == (one.owner == roll.who) else '+'}"
            f"[{text(one.trait.name)}]"
            for one in action.traits
            if one.trait.kind != "weapon"
        ]
        parts[1:2] = [text(label), *factors]
        parts += [f"vs {text(who.name)}" for who in action.people() if who != roll.who]
    return " ".join([*filter(None, parts), "->", (roll.outcome or str(roll.total)).capitalize()])


def _dice(roll: Rolled) -> str:
    if roll.written and not roll.throws:
        commas = roll.written.rpartition(": ")[2].replace(" ", ",")
        return commas.replace(",+,", "+").replace(",−,", "-")
    terms = [
        f"{'+-'[throw.sign < 0]}{throw.dice}[{','.join(map(str, throw.faces or (throw.total,)))}]"
        for throw in roll.throws
    ]
    terms += [f"{flat.amount:+}" for flat in roll.flats]
    return "".join(terms).removeprefix("+") or "total"


class _Tags:
    """A character's tag is not written again until it changes."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._was: dict[str, Character] = {}
        self._written: dict[str, str] = {}

    def changed(self, people: Iterable[Character]) -> Iterator[str]:
        for one in people:
            was = self._was.get(one.id)
            if (tag := _tag(self._view, one, was)) != self._written.get(one.id):
                yield tag
            self._was[one.id] = replace(one, name=(was or one).name)
            self._written[one.id] = _tag(self._view, one, self._was[one.id])


def _notation(view: View, deed: Deed, tags: _Tags) -> Iterator[str]:
    action = deed.step.action
    said = text(deed.text or (deed.lines[0].text if deed.lines else ""))
    if deed.retcon:
        yield f"(retcon: {'an offer is taken' if said.isdecimal() else said})"
    elif isinstance(action, Attempt):
        yield f"@({text(action.actor.name)}) {said}"
    if not view.options.mechanics:
        yield from (f"=> {text(told.text)}" for told in deed.lines)
        return
    own: set[str] = set()
    for event in deed.step.events:
        if isinstance(event, Rolled | Divined | TableRolled | Consulted | ThreadMoved | ClockMoved):
            own.update(told.text for told in event.tell())
            yield from _event(deed, event)
    rest = [
        told
        for told in deed.lines
        if told.text not in own and (told.role != "reading" or not isinstance(action, Attempt))
    ]
    yield from (f"=> {text(str(told).translate(_ROUND))}" for told in rest)
    if changed := list(tags.changed(deed.people)):
        yield " ".join(changed)


def _event(deed: Deed, event: object) -> Iterator[str]:
    match event:
        case Rolled():
            yield _roll(deed, event)
        case Divined(likelihood=None):
            yield from (f"? {text(event.question)}", f"tbl: Words -> {text(event.answer)}")
        case Divined():
            die = f" (d100={event.throw.total})" if event.throw else ""
            yield f"? {text(event.question)} ({str(event.likelihood).capitalize()})"
            yield f"-> {event.answer.capitalize()}{'...' * (',' in event.answer)}{die}"
        case TableRolled() | Consulted():
            die = (
                f" {event.throw.dice.removeprefix('1')}={event.throw.total}" if event.throw else ""
            )
            yield f"tbl: {text(event.table)}{die} -> {text(event.text)}"
        case ThreadMoved():
            thread = event.thread
            # All that follows a thread's name is read as its state.
            yield f"[Thread:{text(thread.name)}|{'Open' if thread.open else 'Closed'}]"
            if thread.open and thread.progress:
                yield f"(note: progress {thread.progress})"
        case ClockMoved():
            yield f"[Clock:{text(event.clock.name)} {event.clock.filled}/{event.clock.size}]"


def _only_speech(prose: Prose) -> bool:
    """Lonelog's dialogue has no room for what the speaker does meanwhile."""
    around = re.sub(r'["“][^"”]+["”]?', "", prose.text)
    return bool(prose.speaker) and (prose.said != prose.text or len(around.split()) < 6)


def _speech(prose: Prose) -> str:
    if prose.said != prose.text:
        whole = re.fullmatch(r'["“]([^"”]+)["”]?', prose.said)
        said = whole[1] if whole else prose.said
    else:
        said = " ".join(re.findall(r'["“]([^"”]+)["”]?', prose.text)) or prose.text
    # A straight quotation mark would end the speech.
    said = re.sub(r'(?<![^\s(])"', "“", said).replace('"', "”")
    return f'{"PC" if prose.pc else "N"} ({text(prose.speaker or "")}): "{text(said)}"'


def _heading(view: View, heading: Heading) -> str:
    if heading.part == "Scene":
        # The title ends at the first asterisk, escaped or not.
        title = _prose(heading.title.replace("*", "∗"))
        return f"### S{heading.number}" + (f" *{title}*" if title else "")
    first, last = view.scenes(heading.number)
    scenes = f" | Scenes: S{max(first, 1)}-S{last}" if last else ""
    return f"## Session {heading.number}\n*Date: {heading.date}{scenes}*" + (
        f"\n\n**{_prose(heading.title)}**" if heading.title else ""
    )


def write(view: View) -> Iterator[str]:
    first = next(view.contents(), None)
    party = ", ".join(one.name for one in view.now().party())
    front = {"title": view.title, "ruleset": view.system.title, "pcs": party}
    yield "---\n" + "".join(
        f"{key}: {json.dumps(text(value), ensure_ascii=False)}\n" for key, value in front.items()
    )
    yield f"start_date: {first.date}\n" if first else ""
    yield f"---\n\n# {_prose(view.title)}\n"
    fenced, tags = False, _Tags(view)
    for block in view.blocks(retcons=view.options.mechanics):
        if isinstance(block, Deed):
            lines = list(_notation(view, block, tags))
        elif isinstance(block, Prose) and (block.style == "aside" or _only_speech(block)):
            lines = [f"(note: {text(block.text)})" if block.style == "aside" else _speech(block)]
        else:
            yield "```\n" * fenced
            fenced = False
            secret = "**Secret:** " if isinstance(block, Prose) and block.secret else ""
            if isinstance(block, Heading):
                yield f"\n{_heading(view, block)}\n"
            else:
                yield f"\n{secret}{_prose(block.text)}\n"
            continue
        yield "\n" if fenced else "\n```lonelog\n"
        fenced = True
        yield "".join(f"{line}\n" for line in ["(note: secret)"] * block.secret + lines)
    yield "```\n" * fenced
