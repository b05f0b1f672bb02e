"""A line, in the light of the cast and recent talk, as actions, one question, or narration."""

from dataclasses import replace

from grammar import (
    banking,
    denials,
    fragments,
    newcomers,
    notes,
    odds,
    orders,
    plain,
    rolls,
    secrecy,
    sheets,
    stories,
    sums,
)
from grammar.asking import Asking
from grammar.frames import frame
from grammar.parsing import Node
from grammar.people import People
from grammar.questions import Questions
from grammar.reading import Hints, Reading, Unclear
from grammar.scope import Scope
from grammar.tagged import Tagged
from grammar.tagging import tag
from grammar.talk import Talk
from rules.core.actions import Action, Attempt, BareDice, Choice, Choose, Compel, Note, Scene, Turn
from rules.core.edits import Change, Create, Edit, Keep
from rules.core.refusal import Refusal
from rules.solo.oracle import Inspire, Oracle
from rules.solo.tables import RollOn
from rules.solo.threads import ClockMove, ThreadMove

NARRATE = "#"
_HAPPENINGS = (Attempt, Choose, Compel, Create, Edit, Scene, Turn)
_BARE_ANSWERS = {"accept": {"yes", "yeah", "yep", "sure", "fine"}, "refuse": {"no", "nope", "nah"}}


def read(line: str, scope: Scope, hints: Hints | None = None, *, forced: bool = False) -> Reading:
    """`forced` rolls a line that would otherwise be narration."""
    try:
        return _Reader(tag(line, scope), scope, hints or {}, forced=forced).read()
    except Unclear as unclear:
        return Reading(question=unclear.question)


def narration(line: str, scope: Scope) -> Note:
    try:
        tagged = tag(line, scope)
    except Refusal:
        return Note(line)
    return notes.note(tagged, People(scope, tagged, {}, ()))


def is_private(line: str, scope: Scope) -> bool:
    """Whether it is marked secret, or opens like a note on a character, whoever is meant."""
    return bool(secrecy.marked(line)) or _jots(tag(line, scope))


def _jots(tagged: Tagged) -> bool:
    return tagged.has(0, "JOT") and (tagged.says(":") or bool(tagged.spans("NAME")))


class _Reader:
    def __init__(self, tagged: Tagged, scope: Scope, hints: Hints, *, forced: bool) -> None:
        self.tagged, self.scope, self.hints, self.forced = tagged, scope, hints, forced
        self.people = People(scope, tagged, hints, tagged.spans("NAME"))

    def _reading(self, *actions: Action) -> Reading:
        return Reading(list(actions), guesses=self.people.guesses)

    def read(self) -> Reading:
        tagged = self.tagged
        if tagged.line.startswith(NARRATE) and tagged.line[1:].strip():
            return Reading([narration(tagged.line[1:].strip(), self.scope)])
        if marked := secrecy.marked(tagged.line):
            plainly = marked.within or secrecy.marked(marked.words)
            inner = Reading() if plainly else read(marked.words, self.scope, self.hints)
            inner = self._secret(inner, marked.words)
            return replace(inner, secret=True, loosely_marked=not marked.plain)
        if hide := secrecy.order(tagged.line, self.scope.state):
            return Reading([hide])
        reading = self._any() if tagged.words else None
        if reading and any(isinstance(one, _HAPPENINGS) for one in reading.actions):
            reading = None if denials.only_denies(tagged) else reading
        if not reading or not reading.actions:
            rolls.refuse_unread(tagged, self.people)
            sums.refuse_odd_figures(tagged)
            reading = replace(
                reading or Reading(),
                actions=[notes.note(tagged, self.people)],
                guesses=[],
                ignored=[],
            )
        rolled = any(isinstance(action, Attempt | BareDice) for action in reading.actions)
        secret = reading.secret or (rolled and tagged.marked("secret"))
        corrects = tagged.marked("correct") or any(
            s.value == "correct" for s in tagged.spans("FILLER")
        )
        return replace(reading, secret=secret, corrects=corrects)

    def _any(self) -> Reading | None:
        tagged, people = self.tagged, self.people
        if action := plain.read(tagged, people):
            return self._reading(action)
        if not tagged.has(0, "PREFIX") and (rolled := rolls.read(tagged, people)):
            return rolled
        if order := orders.parse(tagged):
            if order.name == "prefixed":
                return self._prefixed(order)
            if actions := orders.Orders(tagged, people).of(order):
                return self._reading(*actions)
        if _jots(tagged):
            return Reading([notes.note(tagged, people)], secret=True)
        if tagged.long:
            return None
        if (
            action := self._short_reply()
            or stories.read(tagged, people)
            or fragments.read(tagged, people)
        ):
            return self._reading(action)
        if cut := self._closing_scene():
            return self._reading(*cut)
        if action := self._closing_order():
            return self._reading(notes.note(tagged, people), action)
        speaker = notes.labelled(tagged, people)
        if (
            speaker
            and not self.scope.state[speaker].pc
            and any(s.value in ("i", "you", "we") for s in tagged.spans("PRONOUN", "OWN"))
        ):
            return None
        asking = Asking(tagged)
        if action := odds.read(asking, people):
            return self._reading(action)
        if not asking.asked and (banked := banking.read(tagged, people)):
            return self._reading(*banked)
        sheet = None if asking.asked else sheets.read(tagged, people)
        if sheet and sheet.actions:
            return replace(sheet, guesses=people.guesses)
        if not (band := newcomers.band(tagged)):
            return self._talk(asking)
        if band.bare or self.forced or (band.hostile and self.scope.solo):
            told = [] if band.bare or self.forced else [notes.note(tagged, people)]
            return self._reading(*told, band.create)
        return Reading(held=[band.create] * band.hostile)

    def _closing_scene(self) -> list[Action]:
        """As in "They ride out. New scene: the mine"."""
        line = self.tagged
        starts = [
            s.start
            for s in line.spans("SCENE")
            if s.value == "start" and line.key(s.start - 1) in (".", "!")
        ]
        if not starts:
            return []
        cut = read(line.rest(starts[0]), self.scope).actions
        told = narration(line.text(0, starts[0]), self.scope)
        return [told, *cut] if cut and isinstance(cut[0], Scene) and cut[0].title else []

    def _closing_order(self) -> Action | None:
        """As in "an hour passes, tick the tide"."""
        cuts = [
            span.end
            for span in self.tagged.spans("JOINT")
            if span.value in ("pause", "stop", "and")
        ]
        cuts = [cut for cut in cuts if self.tagged.has(cut, "PLOT")]
        if not (cuts and self.scope.state.story.clocks):
            return None
        rest = tag(self.tagged.rest(cuts[-1]), self.scope)
        action = stories.read(rest, People(self.scope, rest, self.hints, ()))
        return action if isinstance(action, ClockMove) else None

    def _talk(self, asking: Asking) -> Reading | None:
        if not (parsed := frame(self.tagged)):
            return None
        spans = [span for clause in parsed.clauses for span in clause.people]
        people = self.people = People(self.scope, self.tagged, self.hints, spans)
        talk, questions = Talk(parsed, people, forced=self.forced), Questions(asking, people)
        if talk.forces and not self.forced and (noted := self.scope.state.talk.narration):
            if self.tagged.says("them") and not newcomers.band(tag(noted, self.scope)):
                raise Refusal("Say how many and who, as in “two weak smugglers”.")
            return self._forced(noted)
        if not (asking.asked and asking.likelihood):
            listing = asking.key in ("show", "list")
            if (asking.asked or listing) and (actions := talk.commands()):
                return self._reading(*actions)
            if action := questions.sheet() or questions.rule():
                return self._reading(action)
            if not self.tagged.marked("oracle") and (not asking.asked or asking.request):
                reading = talk.read()
                if reading.actions or reading.held:
                    return replace(reading, guesses=people.guesses)
        action = questions.fiction(consulted=self.forced and asking.asked)
        return self._reading(action) if action else None

    def _forced(self, line: str) -> Reading:
        reading = _Reader(tag(line, self.scope), self.scope, self.hints, forced=True).read()
        if isinstance(reading.actions[0], Note):
            raise Refusal("That line has nobody doing anything. Say who rolls what.")
        return reading

    def _short_reply(self) -> Action | None:
        """A number takes up that offer, and a likelihood answers the question just noted."""
        state, words = self.scope.state, [word for word in self.tagged.words if word.kind != "mark"]
        likely = next(
            (s for s in self.tagged.spans("LIKELY") if s.end - s.start >= len(words)), None
        )
        if likely and state.talk.narration:
            asked = read(state.talk.narration, self.scope).actions
            if asked and isinstance(asked[0], Oracle):
                return replace(asked[0], likelihood=likely.value)
        newest = (
            state.stage.offers[:2] if not state.talk.just_done and not state.talk.narration else ()
        )
        for offer in newest:
            if words and {word.key for word in words} <= _BARE_ANSWERS.get(offer.choice.key, set()):
                return Choose(offer.owner, offer.choice, offer=offer.id)
        while words and words[0].key in ("take", "offer", "option", "number", "pick"):
            words = (
                words[1:]
                if len(words) > 1 and (words[0].key != "take" or words[1].kind == "word")
                else []
            )
        signed = any(word.key in "+-" for word in self.tagged.words)
        if (
            not (
                words and words[0].text.isdigit() and 0 < words[0].number <= len(state.stage.offers)
            )
            or signed
        ):
            return None
        offer, names = state.stage.offers[words[0].number - 1], self.tagged.spans("NAME")
        if len(words) > 1 and not (names and offer.needs and len(words) < 6):
            return None
        who = self.people.all(names[:1], "friend", [offer.owner]) if len(words) > 1 else []
        if offer.needs and not who:
            others = [
                one for one in self.people.around([offer.owner]) if one.ally
            ] or self.people.around([offer.owner])
            if not (answered := state.cast.get(self.hints.get("taker", ""))) and len(others) != 1:
                self.people.ask("To whom?", "taker", others)
            who = [(answered or others[0]).who]
        choice: Choice = replace(offer.choice, who=who[0]) if who else offer.choice
        return Choose(offer.owner, choice, offer.cost, offer.id)

    def _prefixed(self, order: Node) -> Reading:
        prefix = next(order.spans("PREFIX"))
        line, scope = self.tagged.rest(prefix.end), self.scope
        if not line:
            raise Refusal(f"Nothing follows “{self.tagged.line}”. Put the words on the same line.")
        if prefix.value == "narration":
            return Reading([narration(line, scope)])
        if prefix.value == "aside":
            return Reading([Note(line.removesuffix("))").strip() or line, "aside")])
        tagged = tag(line, scope)
        if prefix.value == "oracle":
            asked = (
                Questions(Asking(tagged), People(scope, tagged, {}, ())).fiction(consulted=True)
                if tagged.words
                else None
            )
            return Reading([asked or Oracle(line, "even")])
        if any("PREFIX" in cell and cell["PREFIX"].value == "secret" for cell in tagged.cells[:1]):
            return Reading([narration(line, scope)], secret=True)
        return replace(self._secret(read(line, scope, self.hints), line), secret=True)

    def _secret(self, inner: Reading, line: str) -> Reading:
        """What the GM only jots down must not happen, so a deed needs an outright call for dice."""

        def happens(action: Action) -> bool:
            if isinstance(action, Attempt):
                return "called" in action.manners
            if isinstance(action, Oracle):
                return action.likelihood is not None
            if isinstance(action, Keep):
                return action.what in ("note", "carry")
            if isinstance(action, Edit):
                return all(change.op in ("gain", "alias") for change in action.changes)
            plot = ThreadMove | ClockMove
            return isinstance(action, BareDice | Create | Inspire | RollOn | plot)

        if not (inner.actions and all(map(happens, inner.actions))):
            return Reading([narration(line, self.scope)])
        hidden = Change("flag", "hidden", 1)
        actions = [
            replace(one, changes=(*one.changes, hidden)) if isinstance(one, Create) else one
            for one in inner.actions
        ]
        return replace(inner, actions=actions)
