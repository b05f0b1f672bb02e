"""Clauses that speak to the table: undo, scenes, turns, and who is in the scene."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grammar.cast.people import People
from grammar.deeds.extras import Extras
from grammar.dialogue.question_forms import Asking
from grammar.parsing.earley import Span
from grammar.parsing.frames import Frame
from grammar.parsing.parts import Part
from grammar.text.lexicon import lexicon
from rules.core.actions import Action, Redo, Scene, Show, Turn, Undo, Unroll
from rules.core.edits import Change, Edit

_RETIRING = ("is", "'s", "are", "leaves", "quits", "retires")


@dataclass(frozen=True)
class Order:
    """An ORDER phrase of talk.toml, with a code such as "turn.next@" or "out.0@" taken apart."""

    start: int
    end: int
    group: str  # "turn", "scene" and so on, or a flag on a sheet
    what: str
    on: bool  # it sets that flag, and does not clear it
    personal: bool  # it is about someone
    parsed: bool  # the parser chose it over other readings of its words

    @classmethod
    def of(cls, span: Span, part: Part) -> "Order":
        group, _, what = span.value.removesuffix("@").partition(".")
        personal, parsed = span.value.endswith("@"), span in part.clause.phrases
        return cls(span.start, span.end, group, what, what == "1", personal, parsed)

    @property
    def size(self) -> int:
        return self.end - self.start

    def covers(self, at: int) -> bool:
        return self.start <= at < self.end

    def means(self, group: str, *whats: str) -> bool:
        return self.group == group and self.what in whats


class Commands:
    def __init__(self, frame: Frame, people: People, parts: Sequence[Part]) -> None:
        self.frame, self.people, self.parts = frame, people, parts
        self.extras = Extras(frame, people, parts)

    def _orders(self, part: Part) -> list[Order]:
        """The longest first. An order may hide behind another reading of its words."""
        clause, spans = part.clause, self.frame.tagged.spans("ORDER")
        inside = [Order.of(s, part) for s in spans if clause.start - 1 <= s.start < clause.end]
        return sorted(inside, key=lambda order: -order.size)

    def _spare(self, part: Part, order: Order) -> int:
        """How many words of the clause, and of what hangs on it, are no part of the order."""
        frame, end = self.frame, part.clause.end
        for later in self.parts[self.parts.index(part) + 1 :]:
            if later.clause.joint not in ("purpose", "run-on") or later.clause.subject:
                break
            end = later.clause.end
        places = [at for at in range(part.clause.start, end) if not order.covers(at)]
        words = [frame.words[at] for at in places if "AUX" not in frame.tagged.cells[at]]
        words = [word for word in words if word.kind != "mark" and word.start not in frame.people]
        if order.size == 1 and order.personal and part.doers and part.doers[0].tag == "NAME":
            return sum(w.start > frame.words[order.start].start and w.key != "now" for w in words)
        return sum(not lexicon().is_a(word, "small", "empty") for word in words)

    @property
    def forces(self) -> bool:
        """ "roll that", as a line of its own."""
        found = [order for p in self.parts for order in self._orders(p) if order.group == "force"]
        return bool(found) and not any(
            self._spare(p, found[0]) or p.clause.subject for p in self.parts
        )

    def of(self, part: Part) -> list[Action]:
        for order in self._orders(part):
            read = self._about if order.personal else self._plain
            if self._meant(part, order) and (actions := read(part, order)):
                return actions
        return []

    def _meant(self, part: Part, order: Order) -> bool:
        clause = part.clause
        options = (s for s in clause.phrases if s.tag == "OPTION" and s.start == order.start)
        if any(option.end > order.end for option in options) or self._denied(part, order):
            return False
        hidden = not order.parsed or (order.group == "turn" and not part.denied)
        if hidden and (clause.skills or clause.traits or any(a.unit for a in clause.amounts)):
            return False
        live = part.live or (hidden and not part.aside)
        return live and self._spare(part, order) <= self._allowed(order)

    def _denied(self, part: Part, order: Order) -> bool:
        """As in "don't roll initiative", "the scene isn't over" and "is the fight over?"."""
        line, clause = self.frame.tagged, part.clause
        if order.group == "scene" or order.means("turn", "initiative", "round"):
            around = (*range(clause.start, order.start), *range(order.end, clause.end))
            asking = Asking(line)
            doubted = asking.opener == "closed" and asking.key in ("is", "are", "has", "did")
            return doubted or any(line.key(at) == "not" for at in around)
        return line.key(order.start - 1) == "not"

    @staticmethod
    def _allowed(order: Order) -> int:
        """A long phrase is unmistakable; a short one must be all that is said."""
        jargon = order.group == "undo" or order.means("turn", "initiative")
        return 2 if order.size > (1 if jargon else 2) else 0

    def _outsiders(self, part: Part, order: Order) -> list[Span]:
        """Those whom a clause names beside the order."""
        clause = part.clause
        named = [*clause.subject, *(one for mention in clause.named for one in mention.people)]
        outside = [one for one in named if not order.covers(one.start)]
        return [one for one in outside if one.value not in ("that", "it", "i", "we")]

    def _drowned(self, part: Part, order: Order) -> bool:
        """Whether the rest of the line says too much for these words to be an order."""
        elsewhere = sum(len(self.extras.spare(other)) for other in self.parts if other is not part)
        first = self.frame.tagged.key(order.start)
        if first in ("never", "put"):  # everyday phrases
            return elsewhere + self._spare(part, order) > 0
        plain = order.size > 2 or (order.group == "undo" and len(first) > 3)
        return elsewhere > (8 if plain else 2)

    def _leads_on(self, order: Order) -> bool:
        """As in "next to the door" and "it's on the table"."""
        line, after = self.frame.tagged, self.frame.tagged.key(order.end)
        on_something = line.key(order.end - 1) == "on" and not line.breaks(order.end)
        return after == "to" or (order.means("scene", "fight") and on_something and after != "now")

    def _part_of_a_sentence(self, part: Part, order: Order) -> bool:
        """As in "Ada is next in line for it"."""
        clause, people, outside = part.clause, self.people, self._outsiders(part, order)
        if self._leads_on(order) or (order.group == "undo" and part.thing):
            return True
        passes = order.means("turn", "next")
        if passes and outside and people.last and not people.state.stage.turns:
            return True  # "Lucy next" repeats the roll
        if order.size > 2:
            return False
        acts = clause.verb not in (None, order.start) or part.tried
        return bool(
            (outside and not (passes and order.start > outside[-1].start))
            or (passes and acts and (clause.subject or clause.named))
            or any(amount.number != 1 for amount in clause.amounts)
        )

    def _plain(self, part: Part, order: Order) -> list[Action]:
        line = self.frame.tagged
        if order.means("scene", "start"):
            closes = order.end >= len(line.words) - 1 and part.clause.start == order.start
            return [Scene("start", line.text(0, order.start).rstrip(" .,;:—-"))] if closes else []
        if order.means("turn", "initiative"):
            named = [one for one in self._outsiders(part, order) if one.tag == "NAME"]
            fighters = self.people.all(named, "doer") if len(named) > 1 else []
            return [Turn("initiative", tuple(fighters))]
        if self._drowned(part, order) or self._part_of_a_sentence(part, order):
            return []
        return self._obeyed(order)

    def _obeyed(self, order: Order) -> list[Action]:
        state, scope = self.people.state, self.people.scope
        match order.group, order.what:
            case "undo", _:
                # With other lines since, "that attack" is not the last line.
                earlier = state.talk.deeds and not state.talk.just_done
                return [
                    Unroll()
                    if earlier and self.frame.tagged.says("attack", "hit", "roll")
                    else Undo()
                ]
            case "redo", _:
                return [Redo()]
            case "narrate", _:
                return [Unroll()]
            case "scene", "flight":
                return [Scene("end_fight")] if state.stage.turns and scope.solo else []
            case "scene", _:
                return [Scene(order.what)]
            case "turn", _:
                return [Turn(order.what)]
            case "show", "me":
                return [Show(scope.me.who)] if scope.me else []
            case "show", _:
                return [Show(view=order.what)]
        return []

    def _about(self, part: Part, order: Order) -> list[Action]:
        line, verb = self.frame.tagged, part.clause.verb
        asking = Asking(line)
        if asking.opener and (order.group != "turn" or asking.key == "is"):
            return [Show(view="everyone")] if order.means("turn", "goto") else []
        if order.means("turn", "leave") and line.key(order.end) == "to":
            return []  # "leaves the fight to Bo"
        if order.size == 1 and verb is not None and verb < order.start:
            return []  # "puts a bolt through him" is no flight
        return self._turn(part, order) if order.group == "turn" else self._flag(part, order)

    def _concerned(self, part: Part, order: Order) -> list[Span]:
        """Whom an order is about: nobody, if one of them is a stranger."""
        clause = part.clause
        named = (*part.doers, *(span for mention in clause.named for span in mention.people))
        spans = [span for span in named if not order.covers(span.start)]
        spans += clause.owner.people if clause.owner else ()
        if len(spans) > 1:  # the "it" of "it's Ada's turn" is nobody
            spans = [span for span in spans if span.value != "it"]
        apart = (mention for one in self.parts if one.fragment for mention in one.clause.named)
        spans = spans or [span for mention in apart for span in mention.people]
        return [] if any(span.tag == "STRANGER" for span in spans) else list(dict.fromkeys(spans))

    def _turn(self, part: Part, order: Order) -> list[Action]:
        spans, turns, what = self._concerned(part, order), self.people.state.stage.turns, order.what
        if not spans or not (turns or all(span.tag == "NAME" for span in spans)):
            return []
        who = self.people.all(spans, "doer")
        if what == "next":
            return [Turn("next")]
        if what in ("before", "after"):
            return [Turn(what, tuple(who[:1]), who[1])] if len(who) > 1 and turns else []
        return [Turn(what, tuple(who))] if turns or what in ("lose", "extra") else []

    def _flag(self, part: Part, order: Order) -> list[Action]:
        flag, on, state = order.group, order.on, self.people.state
        people = [state[who] for who in self.people.all(self._flagged(part, order), "anyone")]
        if flag == "flees":
            flag = "present"
            people = [one for one in people if not (one.pc or (one.out and people[1:]))]
        if flag == "hidden" and on and order.size == 2:
            people = [one for one in people if not one.pc]  # a PC hides in the story
        changed = [one for one in people if getattr(one, flag) != on]
        return [Edit(one.who, (Change("flag", flag, int(on)),)) for one in changed]

    def _flagged(self, part: Part, order: Order) -> list[Span]:
        if part.doers and part.doers[0].value in ("i", "we") and part.clause.named:
            part = replace(part, doers=())
        spans = self._concerned(part, order)
        if part.past or not self._definite(spans, order):
            return []
        if order.group == "out" and not order.on:
            return spans[-1:]  # whoever is brought round, and not who does it
        done_to_another = len(part.doers) < len(spans)
        loose = order.group == "retired" and self.frame.tagged.key(order.start) not in _RETIRING
        return [] if part.doers and (done_to_another or loose) else spans

    def _definite(self, spans: Sequence[Span], order: Order) -> bool:
        """Only names will do, except for an NPC's "he surrenders"."""
        if all(span.tag == "NAME" for span in spans):
            return True
        gives_up = self.frame.words[order.start].among("surrender", "yield") and len(spans) == 1
        people = self.people
        return gives_up and any(not people.state[who].pc for who in people.known(spans, "doer"))
