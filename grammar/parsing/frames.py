"""Table talk as clauses: who, the verb, its mood, and what stands after it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from grammar.parsing.earley import Node, Span
from grammar.parsing.tagged import Tagged
from grammar.text.lexicon import Context, lexicon
from grammar.text.words import Word
from rules.core.notation import Piece

PEOPLE = ("NAME", "PRONOUN", "NOMINATIVE", "STRANGER")
_BREAKS = ("stop", "pause", "and", "then", "while", "or", "retract")


@dataclass(frozen=True)
class Mention:
    people: tuple[Span, ...]
    prep: str | None = None
    owns: bool = False  # "Lucy's", "her"
    start: int = 0  # with its preposition

    @property
    def proper(self) -> bool:
        return self.people[0].tag == "NAME"

    @property
    def stranger(self) -> bool:
        return self.people[0].tag == "STRANGER"

    @property
    def bare_owner(self) -> bool:
        """Only a "his" or "her"."""
        return self.people[0].tag == "OWN"

    @property
    def pronoun(self) -> str | None:
        return None if self.proper or self.stranger else str(self.people[0].value)

    @property
    def end(self) -> int:
        first = self.people[0]
        return self.people[-1].end + (self.owns and first.tag != "OWN")


@dataclass(frozen=True)
class Amount:
    start: int
    number: int | None = None
    dice: tuple[Piece, ...] = ()
    sign: int = 0
    unit: str | None = None
    points: bool = False  # counted in plain "points"
    lone: bool = False  # it counts no noun
    article: bool = False


@dataclass(eq=False)
class Clause:
    joint: str  # how it joins what went before; "purpose" and "run-on" have no word for it
    start: int
    end: int
    sentence: int
    subject: tuple[Span, ...] = ()
    thing: Sequence[Word] = ()  # a subject that is nobody in the cast
    owner: Mention | None = None  # of that thing
    headed: bool = False
    moods: set[str] = field(default_factory=set)
    verb: int | None = None
    passive: bool = False
    suffered: Sequence[Word] = ()  # what a verb acts on, where that stands before it
    called: bool = False
    mentions: list[Mention] = field(default_factory=list)
    traits: list[tuple[Span, str | None]] = field(default_factory=list)
    skills: list[Span] = field(default_factory=list)
    loose_skills: list[Span] = field(default_factory=list)  # which may be ordinary words
    their_skills: list[Span] = field(default_factory=list)  # "against Lucy's Melee"
    difficulty: int | None = None
    levels: list[Span] = field(default_factory=list)
    modifiers: list[tuple[int, Node]] = field(default_factory=list)
    amounts: list[Amount] = field(default_factory=list)
    total: int | None = None
    figures: tuple[int, ...] = ()
    dice: dict[str, int] = field(default_factory=dict)  # real dice, by the name of their pool
    phrases: list[Span] = field(default_factory=list)  # options, moves, kinds, manners and orders
    marks: set[str] = field(default_factory=set)
    plain: list[int] = field(default_factory=list)  # the places of words that fill no role

    def phrase(self, tag: str) -> Span | None:
        return next((span for span in self.phrases if span.tag == tag), None)

    @property
    def named(self) -> list[Mention]:
        """Those after the verb, less the bare "his" and "her"."""
        return [mention for mention in self.mentions if not mention.bare_owner]

    @property
    def people(self) -> list[Span]:
        owners = self.owner.people if self.owner else ()
        return [*self.subject, *owners, *(span for m in self.named for span in m.people)]

    @property
    def agent(self) -> Mention | None:
        return next((m for m in self.named if m.prep == "by"), None) if self.passive else None

    @property
    def armed(self) -> bool:
        """Whether it names a weapon that is on a sheet."""
        return any(t.kind == "weapon" for span, _ in self.traits for _, t in span.value.traits)


@dataclass(frozen=True)
class Frame:
    tagged: Tagged
    clauses: list[Clause]
    corrects: bool  # it opens with "no", "actually" or the like
    people: frozenset[int]  # where in the line the words that name a character start

    @property
    def words(self) -> Sequence[Word]:
        return self.tagged.words

    def content(self, clause: Clause) -> list[Word]:
        """The words of a clause that fill no role, less articles, prepositions and the like."""
        return [self.words[at] for at in clause.plain if "FREE" in self.tagged.cells[at]]

    def unnamed(self, start: int, end: int) -> list[Word]:
        """The words between two places, less names and merits: "Pit Fighter" is no aircraft."""
        return [word for word in self._untitled(start, end) if word.start not in self.people]

    def _untitled(self, start: int, end: int) -> list[Word]:
        titles = [span for one in self.clauses for span, _ in one.traits if span.value.whole]
        titles = [span for span in titles if span.value.traits[0][1].kind != "weapon"]
        hidden = {at for span in titles for at in range(span.start, span.end)}
        return [self.words[at] for at in range(start, end) if at not in hidden]

    def owned(self, mention: Mention) -> list[Word]:
        """The few words that "Lucy's" leads up to."""
        after = self.words[mention.end : mention.end + 3] if mention.owns else ()
        return list(takewhile(lambda w: w.kind == "word" and not lexicon().is_a(w, "small"), after))

    def context(self, clause: Clause) -> Context:
        """What follows the verb, up to the next break. A passive's subject counts as its object."""
        assert clause.verb is not None
        end = clause.end
        for later in self.clauses[self.clauses.index(clause) + 1 :]:
            if later.joint in _BREAKS:
                break
            end = later.end
        words, before = self._untitled(clause.verb + 1, end), self.words[clause.start : clause.verb]
        if (agent := clause.agent) and self.tagged.key(agent.end) in ("into", "out"):
            words = [w for w in words if w not in self.words[agent.start : agent.end]]
        # "is shot at by Lucy", "it's Lucy that he goes for"
        keys = [word.key for word in words[:2]] + [""]
        stranded = keys[0] in ("at", "to", "on", "for", "after") and keys[1] in ("by", "", "next")
        words[stranded:stranded] = clause.suffered
        manner = [w for w in before if w.key.endswith("ly") and w.start not in self.people]
        return Context(words + manner, self.people)
