"""Clauses that speak to the table: undo, scenes, turns, and who is in the scene."""

from collections.abc import Sequence
from dataclasses import replace

from grammar.cast.people import People
from grammar.deeds.extras import Extras
from grammar.dialogue.question_forms import Asking
from grammar.parsing.earley import Span
from grammar.parsing.frames import Frame
from grammar.parsing.parts import Part
from grammar.text.lexicon import lexicon
from rules.core.actions import Action, Redo, Scene, Show, Turn, Undo, Unroll
from rules.core.characters import Who
from rules.core.edits import Change, Edit

FORCE = "force"


class Commands:
    def __init__(self, frame: Frame, people: People, parts: Sequence[Part]) -> None:
        self.frame, self.people, self.parts = frame, people, parts
        self.extras = Extras(frame, people, parts)

    def _spans(self, part: Part) -> list[Span]:
        """The longest first. An order may hide behind another reading of its words."""
        clause = part.clause
        inside = [
            s for s in self.frame.tagged.spans("ORDER") if clause.start - 1 <= s.start < clause.end
        ]
        return sorted(inside, key=lambda span: span.start - span.end)

    def _spare(self, part: Part, span: Span) -> int:
        """How many words of the clause, and of what hangs on it, are no part of the order."""
        end = part.clause.end
        for later in self.parts[self.parts.index(part) + 1 :]:
            if later.clause.joint not in ("purpose", "run-on") or later.clause.subject:
                break
            end = later.clause.end
        places = [at for at in range(part.clause.start, end) if not span.start <= at < span.end]
        words = [self.frame.words[at] for at in places if "AUX" not in self.frame.tagged.cells[at]]
        words = [
            word for word in words if word.kind != "mark" and word.start not in self.frame.people
        ]
        if (
            span.end == span.start + 1
            and span.value.endswith("@")
            and part.doers
            and part.doers[0].tag == "NAME"
        ):
            return sum(
                word.start > self.frame.words[span.start].start and word.key != "now"
                for word in words
            )
        return sum(not lexicon().is_a(word, "small", "empty") for word in words)

    @property
    def forces(self) -> bool:
        """ "roll that", as a line of its own."""
        found = [(p, s) for p in self.parts for s in self._spans(p) if s.value == FORCE]
        return bool(found) and not any(
            self._spare(p, found[0][1]) or p.clause.subject for p in self.parts
        )

    def of(self, part: Part) -> list[Action]:
        clause = part.clause
        options = [span for span in clause.phrases if span.tag == "OPTION"]
        for span in self._spans(part):
            if any(one.start == span.start and one.end > span.end for one in options):
                continue
            if self._denied(part, span):
                continue
            hidden = span not in clause.phrases or (
                span.value.startswith("turn.") and not part.denied
            )
            if (not part.live and not (hidden and not part.aside)) or self._spare(
                part, span
            ) > self._allowed(part, span):
                continue
            if hidden and (clause.skills or clause.traits or any(a.unit for a in clause.amounts)):
                continue
            what = span.value
            actions = (
                self._about(part, span, what[:-1])
                if what.endswith("@")
                else self._plain(part, span)
            )
            if actions:
                return actions
        return []

    def _denied(self, part: Part, span: Span) -> bool:
        """As in "don't roll initiative", "the scene isn't over" and "is the fight over?"."""
        line, clause = self.frame.tagged, part.clause
        if span.value.startswith(("scene.", "turn.initiative", "turn.round")):
            around = (*range(clause.start, span.start), *range(span.end, clause.end))
            asking = Asking(line)
            doubted = asking.opener == "closed" and asking.key in ("is", "are", "has", "did")
            return doubted or any(line.key(at) == "not" for at in around)
        return line.key(span.start - 1) == "not"

    def _allowed(self, part: Part, span: Span) -> int:
        """A long phrase is unmistakable; a short one must be all that is said."""
        return 2 if span.end - span.start > 2 - (span.value in ("turn.initiative", "undo")) else 0

    def _outsiders(self, part: Part, span: Span) -> list[Span]:
        """Those whom a clause names beside the order."""
        clause = part.clause
        named = [*clause.subject, *(one for mention in clause.named for one in mention.people)]
        outside = [one for one in named if not span.start <= one.start < span.end]
        return [one for one in outside if one.value not in ("that", "it", "i", "we")]

    def _drowned(self, part: Part, span: Span) -> bool:
        """Whether the rest of the line says too much for these words to be an order."""
        elsewhere = sum(len(self.extras.spare(other)) for other in self.parts if other is not part)
        first = self.frame.tagged.key(span.start)
        if first in ("never", "put"):  # everyday phrases
            return elsewhere + self._spare(part, span) > 0
        plain = span.end - span.start > 2 or (span.value == "undo" and len(first) > 3)
        return elsewhere > (8 if plain else 2)

    def _part_of_a_sentence(self, part: Part, span: Span) -> bool:
        """As in "next to the door", "it's on the table" and "Ada is next in line for it"."""
        clause, line, people = part.clause, self.frame.tagged, self.people
        after, outside = line.key(span.end), self._outsiders(part, span)
        on_something = line.key(span.end - 1) == "on" and not line.breaks(span.end)
        if after == "to" or (span.value == "scene.fight" and on_something and after != "now"):
            return True
        if span.value == "undo" and part.thing:
            return True
        passes = span.value == "turn.next"
        if passes and outside and people.last and not people.state.stage.turns:
            return True  # "Lucy next" repeats the roll
        if span.end - span.start > 2:
            return False
        acts = clause.verb not in (None, span.start) or part.tried
        return bool(
            (outside and not (passes and span.start > outside[-1].start))
            or (passes and acts and (clause.subject or clause.named))
            or any(amount.number != 1 for amount in clause.amounts)
        )

    def _plain(self, part: Part, span: Span) -> list[Action]:
        line, state = self.frame.tagged, self.people.state
        if span.value == "scene.start":
            closes = span.end >= len(line.words) - 1 and part.clause.start == span.start
            return [Scene("start", line.text(0, span.start).rstrip(" .,;:—-"))] if closes else []
        if span.value == "turn.initiative":
            named = [one for one in self._outsiders(part, span) if one.tag == "NAME"]
            fighters = self.people.all(named, "doer") if len(named) > 1 else []
            return [Turn("initiative", tuple(fighters))]
        if self._drowned(part, span) or self._part_of_a_sentence(part, span):
            return []
        group, _, what = span.value.partition(".")
        match group:
            case "undo":
                # With other lines since, "that attack" is not the last line.
                earlier = state.talk.deeds and not state.talk.just_done
                return [Unroll() if earlier and line.says("attack", "hit") else Undo()]
            case "redo":
                return [Redo()]
            case "narrate":
                return [Unroll()]
            case "scene" if what == "flight":
                return [Scene("end_fight")] if state.stage.turns and self.people.scope.solo else []
            case "scene":
                return [Scene(what)]
            case "turn":
                return [Turn(what)]
            case "show" if what == "me":
                me = self.people.scope.me
                return [Show(me.who)] if me else []
            case "show":
                return [Show(view=what)]
        return []

    def _about(self, part: Part, span: Span, value: str) -> list[Action]:
        clause, (group, _, what) = part.clause, value.partition(".")
        asking = Asking(self.frame.tagged)
        if asking.opener and (group != "turn" or asking.key == "is"):
            return [Show(view="everyone")] * (value == "turn.goto")
        if value == "turn.leave" and self.frame.tagged.key(span.end) == "to":
            return []  # "leaves the fight to Bo"
        spans = [
            s
            for s in (*part.doers, *(s for m in clause.named for s in m.people))
            if not span.start <= s.start < span.end
        ]
        spans += clause.owner.people if clause.owner else ()
        spans = list(
            dict.fromkeys(
                spans
                or [s for p in self.parts if p.fragment for m in p.clause.named for s in m.people]
            )
        )
        if part.doers and part.doers[0].value in ("i", "we") and clause.named and group != "turn":
            return self._about(replace(part, doers=()), span, value)
        if not spans or (part.past and group != "turn") or any(s.tag == "STRANGER" for s in spans):
            return []
        named = all(s.tag == "NAME" for s in spans)
        if span.end == span.start + 1 and clause.verb is not None and clause.verb < span.start:
            return []  # "puts a bolt through him" is no flight
        if group == "turn":
            return self._turn(what, spans) if named or self.people.state.stage.turns else []
        gives_up = self.frame.words[span.start].among("surrender", "yield") and len(spans) == 1
        if gives_up and not named:
            named = any(not self.people.state[who].pc for who in self.people.known(spans, "doer"))
        if not named or (
            len(spans) > 1 and part.doers and len(part.doers) < len(spans) and value != "out.0"
        ):
            return []
        if (
            part.doers
            and value == "retired.1"
            and self.frame.words[span.start].key
            not in ("is", "'s", "are", "leaves", "quits", "retires")
        ):
            return []
        on = what == "1"
        people = [
            self.people.state[who]
            for who in self.people.all(spans[-1:] if value == "out.0" else spans, "anyone")
        ]
        if group == "flees":
            group, people = (
                "present",
                [one for one in people if not (one.pc or (one.out and people[1:]))],
            )
        if group == "hidden" and span.end - span.start == 2:
            people = [one for one in people if not (on and one.pc)]  # a PC hides in the story
        changed = [one for one in people if getattr(one, group) != on]
        return [Edit(one.who, (Change("flag", group, int(on)),)) for one in changed]

    def _turn(self, what: str, spans: Sequence[Span]) -> list[Action]:
        who: list[Who] = self.people.all(spans, "doer")
        if what == "next":
            return [Turn("next")]
        if what in ("before", "after"):
            return (
                [Turn(what, tuple(who[:1]), who[1])]
                if len(who) > 1 and self.people.state.stage.turns
                else []
            )
        if self.people.state.stage.turns or what in ("lose", "extra"):
            return [Turn(what, tuple(who))]
        return []
