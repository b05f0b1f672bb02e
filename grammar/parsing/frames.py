"""From a parse of table talk to clauses: who, the verb, its mood, and what stands after it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from grammar.amounts import dice
from grammar.parsing.earley import Node, Span, parser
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


def frame(tagged: Tagged) -> Frame | None:
    tree = parser("parsing/talk").parse(tagged.cells) if tagged.words else None
    if not tree:
        return None
    clauses: list[Clause] = []
    joint, sentence, corrects = "stop", 0, False
    for node in tree.nodes():
        if node.name == "joint":
            word = next(node.spans())
            if word.tag == "FILLER":
                corrects |= word.value == "correct" and not any(c.headed for c in clauses)
                joint = "pause" if joint == "run-on" else joint
            else:
                corrects |= word.value == "retract" and not clauses
                sentence += word.value == "stop"
                joint = joint if word.value == "pause" and joint != "run-on" else word.value
            continue
        joint = "purpose" if node.name == "purpose" else joint
        clauses.append(_clause(tagged, node, joint, sentence))
        joint = "run-on"
    _find_late_agents(clauses)
    places = {at for span in tree.spans(*PEOPLE) for at in range(span.start, span.end)}
    return Frame(tagged, clauses, corrects, frozenset(tagged.words[at].start for at in places))


def _clause(tagged: Tagged, node: Node, joint: str, sentence: int) -> Clause:
    clause = Clause(joint, node.start, node.end, sentence)
    filling = _Filling(tagged, clause)
    filling.take(node)
    filling.turn_round()
    titled = {at for s in node.spans("NAME", "TRAIT", "MOVE") for at in range(s.start, s.end)}
    marks = (s for s in tagged.spans("MARK") if s.end > node.start and s.start < node.end)
    # To be knocked "into next week" is to be hit now.
    meant = (s for s in marks if s.start not in titled and tagged.key(s.start - 1) != "into")
    clause.marks |= {span.value for span in meant}
    return clause


def _find_late_agents(clauses: Sequence[Clause]) -> None:
    """As in "is talked into | buying it by Eddie"."""
    for clause, later in pairwise(clauses):
        if clause.passive and not clause.agent and later.joint == "purpose":
            clause.mentions += [mention for mention in later.named if mention.prep == "by"]


class _Filling:
    """Fills a clause's roles from the nodes that the grammar named for them."""

    def __init__(self, tagged: Tagged, clause: Clause) -> None:
        self.tagged, self.clause = tagged, clause

    def take(self, node: Node) -> None:
        for child in node.children:
            if isinstance(child, Node):
                getattr(self, f"_{child.name}")(child)
            else:
                self._word(child)

    def _word(self, span: Span) -> None:
        clause = self.clause
        match span.tag:
            case "AUX" | "TRY":
                clause.moods.add(span.value)
            case "REQUEST":
                clause.moods.add(f"request.{span.value}")
            case "MARK":
                clause.marks.add(span.value)
            case "QUOTE":
                clause.marks.add("quote")
            case "UNIT":
                clause.amounts.append(Amount(span.start, unit=span.value))
            case "ANY":
                clause.plain.append(span.start)
            case "OPTION" | "MOVE" | "KIND" | "MANNER" | "ORDER":
                clause.phrases.append(span)

    def _head(self, node: Node) -> None:
        self.clause.headed = True
        self.take(node)

    def _subject(self, node: Node) -> None:
        self.clause.subject = tuple(node.spans(*PEOPLE))

    def _thing(self, node: Node) -> None:
        self.clause.thing = self.tagged.words[node.start : node.end]
        titled = (span for span in node.spans("TRAIT") if span.value.whole)
        self.clause.traits += [(s, None) for s in titled if s.value.traits[0][1].kind != "weapon"]
        if owners := tuple(node.spans(*PEOPLE)):
            self.clause.owner = Mention(owners, owns=True)

    def _verb(self, node: Node) -> None:
        span = next(node.spans())
        self.clause.headed, self.clause.verb = True, span.start
        self._word(span)

    def _passive(self, node: Node) -> None:
        clause, words = self.clause, self.tagged.words
        clause.passive, clause.verb = True, node.end - 1
        # "sweet-talked"
        paired = lexicon().senses(words[node.end - 2], Context([words[node.end - 1]], frozenset()))
        clause.verb -= node.span("WORD") is not None and any(one.fit > 2 for one in paired)
        clause.moods |= {span.value for span in node.spans("ADVERB")}
        if node.value("BE") == "past":
            clause.moods.add("perfect")
        subject = clause.subject
        patient = words[subject[0].start : subject[-1].end] if subject else clause.thing
        if part := node.node("belonging"):
            # "gets his legs swept" is "sweeps his legs"
            patient = words[part.start : part.end]
        clause.suffered = patient

    def _fronted(self, node: Node) -> None:
        people = tuple(node.spans(*PEOPLE))
        self.clause.mentions.append(Mention(people, "at", False, people[0].start))
        self.clause.suffered = self.tagged.words[people[0].start : people[-1].end]

    def _person(self, node: Node) -> None:
        clause, prep = self.clause, node.value("PREP")
        if clause.passive and self.tagged.key(clause.verb or 0) == "fire" and prep == "from":
            prep = "by"
        owns = bool(node.span("POSS", "OWN"))
        clause.mentions.append(Mention(tuple(node.spans(*PEOPLE, "OWN")), prep, owns, node.start))

    def turn_round(self) -> None:
        """ "takes a bolt from Patch" and "gets a faceful of Pike's fist" are passives at heart."""
        clause = self.clause
        if clause.verb is None or not clause.subject or clause.agent:
            return
        for place, mention in enumerate(clause.mentions):
            dealt = self._dealt_by(mention, clause.verb)
            if dealt and mention.proper and not any(one.number for one in clause.amounts):
                clause.mentions[place] = replace(mention, prep="by")
                clause.marks.add("struck")
                clause.passive = True
                return

    def _dealt_by(self, mention: Mention, verb: int) -> bool:
        words, is_a = self.tagged.words, lexicon().is_a
        held = words[mention.end : mention.end + 2] if mention.owns else ()
        arms = any(is_a(word, *lexicon().ARMS, "improvised") for word in held)
        if self.clause.passive:
            return arms and mention.prep in ("at", "with")
        got = words[verb + 1 : mention.start]
        blow = any(is_a(word, "missile", "helping", "blow") for word in got)
        lands = any(word.key in ("to", "in") for word in got)
        blow |= lands and any(is_a(word, "part") for word in got)
        source = mention.prep == "from" or (arms and self.tagged.key(mention.start) == "of")
        return is_a(words[verb], "receiving") and blow and source

    def _trait(self, node: Node) -> None:
        self.clause.traits.append((next(node.spans("TRAIT")), node.value("PREP")))

    def _skill(self, node: Node) -> None:
        clause, skills, prep = self.clause, list(node.spans("SKILL")), node.value("PREP")
        if owners := tuple(node.spans(*PEOPLE)):
            clause.mentions.append(Mention(owners, prep, True, node.start))
            clause.their_skills += skills
        elif prep == "against":
            clause.their_skills += skills
        elif prep == "without":
            clause.marks.add("correct")
        else:
            word = self.tagged.words[node.end - 1]
            proper = word.capital and node.end > 1 and not word.text.isupper()
            firm = node.node("paired") or proper or (prep == "with" and not node.span("DET"))
            (clause.skills if firm else clause.loose_skills).extend(skills)

    def _call(self, node: Node) -> None:
        self.clause.skills += node.spans("SKILL")
        words, before = self.tagged.words, self.tagged.cells[node.start - 1] if node.start else {}
        verb = self.clause.verb
        made = verb is not None and "make" in words[verb].lemmas and node.start == verb + 2
        noun = node.value("CALL") == "noun" and not made
        if node.span("SKILL") or "LEVEL" in before or (not noun and self._bidden(node)):
            self.clause.called = True
        else:
            self.clause.plain.append(node.start)

    def _bidden(self, call: Node) -> bool:
        """Thunder "rolls" too, and hills are "rolling"."""
        forms = set(self.tagged.words[call.start].lemmas.values())
        somebody = self.clause.subject or self.clause.mentions
        if self.tagged.key(call.start - 1) in ("that", "the", "last"):
            return False
        return forms == {"base"} or ("s" in forms and bool(somebody))

    def _difficulty(self, node: Node) -> None:
        self.clause.difficulty = node.value("LONE", "NUMBER", "LEVEL")

    def _level(self, node: Node) -> None:
        if self.tagged.key(node.start - 1) != "not":
            self.clause.levels += node.spans()

    def _modifier(self, node: Node) -> None:
        sign = int(node.value("SIGN") or node.value("BONUS") or -1)
        self.clause.modifiers.append((sign * node.value("LONE", "NUMBER"), node))

    def _amount(self, node: Node) -> None:
        spans = list(node.spans())
        sign = int(spans[0].value) if spans[0].tag == "SIGN" else 0
        units = [span.value for span in node.spans("UNIT")]
        self.clause.phrases += node.spans("MANNER")
        rolled = node.span("DICE")
        pieces = dice.term(rolled.value) if rolled else ()
        if rolled and (extra := node.span("NUMBER")):
            operator = "+" if self.tagged.words[extra.start - 1].key in ("+", "plus") else "−"
            pieces += (Piece("n", extra.value), Piece(operator))
        article = bool(node.span("ONE", "THE"))
        number = None if rolled else 1 if article else node.value("NUMBER")
        lone = bool(rolled) or "LONE" in self.tagged.cells[node.end - 1]
        points = bool(node.span("POINT"))
        unit = next(iter(units), None)
        self.clause.amounts.append(
            Amount(node.start, number, pieces, sign, unit, points, lone, article)
        )

    def _die(self, node: Node) -> None:
        self.clause.dice[node.value("POOL", "POOL_AFTER")] = node.value("NUMBER")

    def _rolled(self, node: Node) -> None:
        figures = tuple(_signed(node))
        if len(figures) == 1 and node.value("ROLLED") == "dice" and self.tagged.lone_die:
            self.clause.dice[self.tagged.lone_die] = figures[0]
        elif len(figures) == 1:
            self.clause.total = figures[0]
            self.clause.marks |= {"lone die"} if node.value("ROLLED") == "dice" else set()
        else:
            self.clause.figures = figures


def _signed(node: Node) -> Iterator[int]:
    sign = 1
    for span in node.spans("SIGN", "OPERATOR", "LONE", "FACE", "NUMBER"):
        if span.tag in ("SIGN", "OPERATOR"):
            sign = int(span.value)
        else:
            yield sign * int(span.value)
            sign = 1
