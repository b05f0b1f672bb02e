"""Lines for the tools of solo play: threads, clocks, tables and prompts."""

from collections.abc import Sequence

from grammar.cast.people import MOST_OPTIONS, People
from grammar.parsing.earley import Node, Span, parser
from grammar.parsing.tagged import Tagged
from grammar.reading import Question, Unclear
from grammar.text.lexicon import lexicon
from grammar.text.words import Word, keys, split
from rules.core.actions import Action, Show
from rules.core.story import Clock, Thread
from rules.solo.endings import Finale
from rules.solo.npcs import Conjure
from rules.solo.oracle import Inspire
from rules.solo.surprises import Prompt, SetTension
from rules.solo.tables import RollOn, find
from rules.solo.threads import ClockMove, ThreadMove

_OPENERS = {"SOLO", "CONJURE", "TENSION", "ROLL_ON", "THREAD", "CLOCK"}
_JARGON = ("tick", "advance", "progress", "resolve", "untick", "reopen", "make")
_FILLING = {"now", "finally", "some", "another", "more", "one"}
_BEFORE_A_NAME = ("is", "about", "for", "called", "named", "to", "on")
_AFTER_A_NAME = ("with", "of", "at")


def read(tagged: Tagged, people: People) -> Action | None:
    story, tags = people.state.story, {span.tag for span in tagged.every}
    if tagged.words[0].key == "how" and _names_a_clock(tagged, story.clocks):
        return Show(view="story")
    if not (tags & _OPENERS or ("PLOT" in tags and (story.threads or story.clocks))):
        return None
    tree = parser("orders/solo").parse(tagged.cells)
    node = tree and tree.node()
    if not node:
        return None
    match node.name:
        case "simple":
            if (what := node.value("SOLO")) == "name":
                return Inspire(tagged.line)
            return Show(view=what) if what in ("story", "tables") else Prompt(what)
        case "conjure":
            return _conjure(node, tagged)
        case "tension":
            return _tension(node, story.tension)
        case "roll_on":
            return _roll_on(node, tagged, people)
    return _Plot(node, tagged, people).read()


def _names_a_clock(tagged: Tagged, clocks: Sequence[Clock]) -> bool:
    parts = [part for clock in clocks if clock.open for part in _telling(split(clock.name))]
    return any(part & word for part in parts for word in _telling(tagged.words))


def _tension(node: Node, now: int) -> Action:
    moves = {span.value for span in node.spans("PLOT", "EDIT")}
    step = 1 if moves & {"raise", "advance"} else -1 if moves & {"lower", "rewind"} else 0
    number = node.value("NUMBER")
    if number is not None and (not step or node.value("LINK") == "to"):
        return SetTension(number)
    return SetTension(now + step * (number or 1)) if step else Show(view="story")


def _conjure(node: Node, tagged: Tagged) -> Action | None:
    job = node.node("job")
    if job and not (node.span("SOMEONE") or lexicon().is_a(tagged.words[job.end - 1], "person")):
        return None
    return Conjure(node.value("TEMPLATE"), tagged.text(job.start, job.end) if job else "")


def _roll_on(node: Node, tagged: Tagged, people: People) -> Action | None:
    start = next(node.spans("REST")).start
    name = tagged.rest(start).strip('"“”.!?: ')
    name = name.removesuffix(" again")
    ours = any(cell.keys() & {"TABLE", "SORT", "SKILL", "NAME"} for cell in tagged.cells[start:])
    plainly = node.value("ROLL_ON") == "plain" and not ours and len(tagged.words) - start < 5
    known = next((one for one in (name, f"{name}s") if find(people.state.shelf, one)), None)
    return (
        RollOn(known or name)
        if plainly or (known and not (ours and node.value("ROLL_ON") == "loose"))
        else None
    )


def _telling(words: Sequence[Word]) -> list[set[str]]:
    return [
        set(word.lemmas)
        for word in words
        if word.kind == "word" and not lexicon().is_a(word, "small")
    ]


class _Plot:
    def __init__(self, node: Node, tagged: Tagged, people: People) -> None:
        self.node, self.tagged, self.people = node, tagged, people
        self.verb: Span | None = node.span("PLOT")
        self.noun: Span | None = node.span("THREAD", "CLOCK")
        size = node.node("size")
        self.numbers = [int(span.value) for span in size.spans("NUMBER", "COUNT")] if size else []
        self.numbers = self.numbers or [1] * bool(size and size.span("ONE", "ANOTHER"))

    def read(self) -> Action | None:
        if self.noun and self._opens(self.noun):
            return self._opened(self.noun)
        verbs = [s for s in self.node.spans("PLOT") if s.value != "open" and not self._in_a_name(s)]
        if not verbs or self._denied(verbs[0]) or not (found := self._meant()):
            return None
        what = "close" if any(span.value == "close" for span in verbs) else verbs[0].value
        if what == "advance" and self._backwards(found.name):
            what = "rewind"
        if isinstance(found, Thread):
            return self._moved("finale" if verbs[0].value == "finale" else what, found)
        return None if what == "finale" else self._ticked(what, found)

    def _in_a_name(self, verb: Span) -> bool:
        """As the "End" of "mark progress on End the feud" is."""
        story, rest = self.people.state.story, self.tagged.text(verb.start, self.node.end).lower()
        names = (one.name.lower() for some in (story.threads, story.clocks) for one in some)
        return verb.start > self.node.start and any(rest.startswith(name) for name in names)

    def _moved(self, what: str, thread: Thread) -> Action | None:
        if what == "finale":
            return None if thread.kind else Finale(thread.name)  # a game has its own move for it
        if what in ("advance", "rewind"):
            marks = next(iter(self.numbers), 1)
            return ThreadMove("advance", thread.name, marks=marks if what == "advance" else -marks)
        return ThreadMove(what, thread.name) if what in ("close", "reopen") else None

    def _ticked(self, what: str, clock: Clock) -> Action:
        if what == "fill":
            return ClockMove("advance", clock.name, self.numbers[0] if self.numbers else clock.size)
        if not self.numbers:
            return ClockMove(what, clock.name, int(what != "set"))
        return ClockMove("set" if self.tagged.says("to") else what, clock.name, self.numbers[0])

    def _denied(self, verb: Span) -> bool:
        return any(self.tagged.key(verb.start - back) in ("not", "never") for back in (1, 2))

    def _backwards(self, name: str) -> bool:
        """As in "tick the tide back one". A countdown that ticks "down" is advancing."""
        return self.tagged.says("back") and "back" not in keys(name)

    def _opens(self, noun: Span) -> bool:
        """As in "thread: find the heir" and "start a clock for the tide"."""
        line, verb, first = self.tagged, self.verb, self.node.start
        if line.key(first) in ("my", "our") and line.key(noun.start) not in ("goal", "quest"):
            return False
        if noun.start == first and line.key(noun.end) == ":":
            return True
        if not (verb and verb.value == "open" and verb.start == first):
            return False
        between = _telling(line.words[verb.end : noun.start])
        return noun.tag == "CLOCK" or all(word & {"new", "segment"} for word in between)

    def _opened(self, noun: Span) -> Action | None:
        line, (start, end) = self.tagged, self._naming(noun)
        while start < end and (line.kind(start) == "mark" or line.key(start) in _BEFORE_A_NAME):
            start += 1
        while end > start and (line.kind(end - 1) == "mark" or line.key(end - 1) in _AFTER_A_NAME):
            end -= 1
        if line.has(start, "NAME") and line.key(owned := line.cells[start]["NAME"].end) == ":":
            start = owned + 1  # "new vow for Torvald: …"
        if not (name := line.text(start, end).strip('"“”')):
            return None
        if noun.tag == "THREAD":
            return ThreadMove("open", name)
        filled = self.numbers[0] if len(self.numbers) > 1 else 0
        return ClockMove("open", name, filled, self.numbers[-1] if self.numbers else None)

    def _naming(self, noun: Span) -> tuple[int, int]:
        """Where a new name stands: after the noun, or else before it, as in "a doom clock"."""
        words, sized = self.tagged.words, self.node.node("size")
        start, end = noun.end, self.node.end
        if noun.tag == "CLOCK" and sized and sized.start >= start:
            between = words[start : sized.start]
            leading = all(word.kind == "mark" or lexicon().is_a(word, "small") for word in between)
            start, end = (sized.end, end) if leading else (start, sized.start)
        if _telling(words[start:end]):
            return start, end
        start, end = self.verb.end if self.verb else 0, noun.start
        if sized and sized.end <= end:
            start = max(start, sized.end)
        return start + (start < end and words[start].key in ("a", "an")), end

    def _candidates(self) -> list[Thread | Clock]:
        story, noun = self.people.state.story, self.noun
        reopening = any(span.value == "reopen" for span in self.node.spans("PLOT"))
        among: list[Thread | Clock] = [
            *(story.threads if not noun or noun.tag == "THREAD" else ()),
            *(story.clocks if not noun or noun.tag == "CLOCK" else ()),
        ]
        return [one for one in among if one.open != reopening]

    def _is_jargon(self, said: int, fitting: Sequence[Thread | Clock]) -> bool:
        """Whether the verb alone shows that a thread or clock is meant."""
        if not self.verb:
            return False
        verb = self.tagged.words[self.verb.start : self.verb.end + 1]
        if self.verb.value == "finale":
            whole = any(said == len(_telling(split(one.name))) for one in fitting)
            return whole or verb[0].key != "try"
        named = any(said == len(_telling(split(one.name))) for one in fitting)
        if self.node.span("SEGMENTS") or (named and (self.numbers or self._spelt_out(fitting))):
            return True
        return verb[0].among(*_JARGON) or (verb[0].key == "mark" and self.tagged.says("progress"))

    def _spelt_out(self, fitting: Sequence[Thread | Clock]) -> bool:
        """With a clock's own capitals, as in "Federal Heat goes up"."""
        titled = (one.name for one in fitting if isinstance(one, Clock) and one.name.istitle())
        return any(" " in name and name in self.tagged.line for name in titled)

    def _meant(self) -> Thread | Clock | None:
        said = _telling([self.tagged.words[node.start] for node in self.node.nodes("said")])
        said = [word for word in said if not word & _FILLING]
        kinds = {one.kind for one in self.people.state.story.threads}
        said = [word for word in said if not word & kinds]
        fitting = [
            one
            for one in self._candidates()
            if all(any(word & part for part in _telling(split(one.name))) for word in said)
        ]
        only = not said and self.tagged.says("it") and self.tagged.key(self.node.start) == "tick"
        only |= not said and bool(self.node.span("SEGMENTS") and self.numbers)
        if not (self.noun or only or (said and self._is_jargon(len(said), fitting))):
            return None
        if len(fitting) > 1 and "plot" not in self.people.hints:
            options = tuple((one.name, one.name) for one in fitting[:MOST_OPTIONS])
            raise Unclear(Question("Which one?", "option", "plot", options))
        return next(
            (one for one in fitting if self.people.hints.get("plot", one.name) == one.name), None
        )
