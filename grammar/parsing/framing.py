"""From a parse of table talk to its clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from grammar.amounts import dice
from grammar.parsing.earley import Node, Span, parser
from grammar.parsing.frames import PEOPLE, Amount, Clause, Frame, Mention
from grammar.parsing.tagged import Tagged
from grammar.text.lexicon import Context, lexicon
from rules.core.notation import Piece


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
