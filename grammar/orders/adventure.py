"""Lines that ask for an invention, swear a vow, order an ally or leave a fight."""

from dataclasses import replace

from grammar.line import Found, Line
from grammar.notebook.sentences import retagged
from grammar.parsing.earley import Node, parser
from grammar.parsing.tagged import Tagged
from grammar.reading import Reading
from rules.core.actions import Attempt, Note
from rules.core.characters import Character
from rules.core.edits import HouseRule
from rules.solo.fighting import FLEEING, Command, Depart
from rules.solo.inventing import Invent, Retain
from rules.solo.surprises import Prompt
from rules.solo.threads import USUAL_RANK, ThreadMove, ranked

_SIGNS = ("MADE_UP", "WONDERS", "KEEPS", "GENRE", "SWEARS", "OATH", "RANK", "TELLS")
_SIGNS_IN_A_FIGHT = ("LEAVES", "ATTACK", "HOLD", "AT_WILL")
_FIRST_WORDS = 8
_PLACES = ("room", "building", "place", "town", "fight", "scene", "here", "there", "house")


def _parsed(line: Line) -> tuple[Node | None, Tagged]:
    tagged = retagged(line, "adventure")
    signs = _SIGNS + _SIGNS_IN_A_FIGHT * line.scope.solo
    worth_it = any(span.start < _FIRST_WORDS for span in tagged.spans(*signs))
    tree = parser("orders/adventure").parse(tagged.cells) if worth_it else None
    return tree and tree.node(), tagged


def read(line: Line) -> Found:
    node, tagged = _parsed(line)
    story, solo = line.scope.state.story, line.scope.solo
    match node and node.name:
        case _ if not node:
            return None
        case "invent" if tagged.key(0) != "roll" or node.span("RANDOM"):  # or it is a table's name
            return _invention(node, tagged)
        case "wonder" if solo or not tagged.says("i", "we"):
            return Invent(node.value("WONDERS"))
        case "keep" if story.invented or (solo and tagged.line == "k"):
            rest = node.span("REST")
            return Retain(tagged.rest(rest.start).strip('."“” ') if rest else "")
        case "genre" if solo or story.invented or tagged.says("genre") or node.span("STORY"):
            flavour = node.node("flavour")
            if flavour and (tagged.has(flavour.start, "VERB") or not line.scope.solo):
                return None
            return not line.asking.asked and HouseRule("setting", "genre", node.value("GENRE"))
        case "vow" if solo or node.span("VOW", "OATH"):
            return not line.asking.asked and _vow(node, tagged, line)
        case "command" if solo:
            return _command(node, line)
        case "depart" if _leaves(node, line) == "goes":
            return [Note(tagged.line), Depart()]
    return None


def _invention(node: Node, tagged: Tagged) -> Found:
    kind, sort = next(node.spans("MADE_UP")), node.node("sort")
    what, _, typed = kind.value.partition(" ")
    # "A monster!" and "the tavern" are story.
    if not (node.span("WANTS", "RANDOM") or sort or tagged.key(0) == "another"):
        return None
    if (sort and what != "name" and not node.span("WANTS", "RANDOM")) or (
        tagged.says("i", "we")
        and (typed or what in ("room", "name"))
        and not (sort or node.span("RANDOM"))
    ):
        return None
    if kind.start == 1 and not node.span("RANDOM", "SOME"):
        return None  # "show Loot" is of a table
    if node.node("tail", "flavour") and tagged.says("i", "we") and not node.span("RANDOM"):
        return None  # "I need a quiet place in town" is said in character
    if what == "opening":
        return Prompt("opening")
    said = tagged.text(sort.start, sort.end).lower() if sort else ""
    if what == "name" and not said:
        return None  # the oracle's own "give me a name"
    if what == "name" and sort and tagged.has(sort.end - 1, "MADE_UP"):
        named = tagged.cells[sort.end - 1]["MADE_UP"].value.partition(" ")
        return Invent(named[0], said * bool(named[2]))
    return Invent(what, tagged.key(kind.end - 1) if typed else said * (what == "name"))


def _speaker(node: Node, line: Line) -> Character | None:
    known = line.people.known(list(node.spans("NAME", "PRONOUN"))[:1], "doer")
    return line.scope.state[known[0]] if known else None


def _vow(node: Node, tagged: Tagged, line: Line) -> Found:
    name = tagged.rest(next(node.spans("REST")).start).strip(':, .!"“”')
    if node.span("SWEARS") and not ((one := _speaker(node, line)) and one.pc):
        return None
    oath = name.lower().partition(" ")[0].strip(",") in ("god", "you", "heaven", "the", "all")
    return (
        bool(name)
        and not oath
        and ThreadMove("open", name, ranked(name, node.value("RANK") or USUAL_RANK))
    )


def _command(node: Node, line: Line) -> Found:
    state, names = line.scope.state, list(node.spans("NAME"))
    foe = names.pop() if node.span("ATTACK") else None
    allies = [who for who in line.people.known(names[-1:], "anyone") if state[who].ally]
    if not allies or state[allies[0]].pc:
        return None
    against = line.people.all([foe], "other", allies)[0] if foe else None
    return Command(allies[0], against, free=bool(node.span("AT_WILL")))


def _leaves(node: Node, line: Line) -> str | None:
    """How a solo player quits the fight, if they do. "I leave the knife" is no way."""
    fighting = line.scope.solo and line.scope.state.stage.turns
    if not (fighting and (one := _speaker(node, line)) and one.pc) or line.asking.asked:
        return None
    verb, tagged = next(node.spans("LEAVES")), line.tagged
    if tagged.words[verb.start].among("leave") and not tagged.breaks(verb.end):
        going = tagged.has(verb.end, "PREP", "JOINT") or any(
            word.key in _PLACES for word in tagged.words[verb.end : verb.end + 2]
        )
        return "goes" if going else None
    return str(verb.value)


def fled(line: Line, reading: Reading) -> Reading:
    """Running away ends the fight if its roll goes well, or if it needs none."""
    node = _parsed(line)[0] if line.scope.solo and line.scope.state.stage.turns else None
    if not (node and node.name == "depart" and _leaves(node, line) == "runs"):
        return reading
    if not (reading.actions or reading.question or reading.refusal):
        return Reading([Note(line.tagged.line), Depart()])
    fleeing = (
        replace(one, manners=(*one.manners, FLEEING)) if isinstance(one, Attempt) else one
        for one in reading.actions
    )
    return replace(reading, actions=list(fleeing))
