"""Orders that change a campaign's own rules and words."""

from collections.abc import Callable

from grammar.amounts import dice
from grammar.cast.scope import Scope
from grammar.parsing.earley import Node
from grammar.parsing.tagged import Tagged
from grammar.text.words import keys, titled
from rules.core.dice import Pool
from rules.core.edits import HouseRule, OwnAbility
from rules.core.house import PHRASINGS


def _text(tagged: Tagged, node: Node | None) -> str:
    assert node
    return tagged.text(node.start, node.end).strip("\"'“”‘’")


def _setting(node: Node, tagged: Tagged, scope: Scope) -> HouseRule | None:
    switches, said = [span.value for span in node.spans("SWITCH")], node.span("ANY")
    if switches:
        return HouseRule("setting", node.value("SETTING"), switches[-1])
    assert said
    value = tagged.words[said.start]
    firm = node.span("SET", "IS") or value.key in ("on", "off") or value.kind == "number"
    return HouseRule("setting", node.value("SETTING"), value.key) if firm else None


def _teach(node: Node, tagged: Tagged, scope: Scope) -> HouseRule | None:
    taught = node.node("taught")
    assert taught
    first, link = tagged.words[taught.start], tagged.words[taught.end].key
    plainly = (
        node.span("HERE")
        or first.kind == "quote"
        or link in ("means", "counts", "count", "=", "falls")
    )
    doing = (
        first.key.endswith("ing")
        and link in ("is", "uses", "should", "rolls")
        and not node.span("SHORT")
    )
    if (
        "NAME" in tagged.cells[taught.start]
        or not (plainly or doing)
        or not keys(_text(tagged, taught))
    ):
        return None
    skill = node.value("SKILL", "SHORT", "MOVE") or ""
    return HouseRule("teach", _text(tagged, taught).lower(), skill)


def _forget(node: Node, tagged: Tagged, scope: Scope) -> HouseRule | None:
    said = _text(tagged, node.node("taught")).lower()
    plainly = any(word.key in ("word", "verb", "unlearn") for word in tagged.words)
    learned = PHRASINGS if said.endswith(PHRASINGS) else scope.learned(said)
    return HouseRule("forget", learned or said) if learned or plainly else None


def _known(scope: Scope, name: str) -> str:
    return next(
        (s for s in scope.wording.vocabulary.skills if s.lower() == name.lower()), titled(name)
    )


def _skills(node: Node, tagged: Tagged, scope: Scope) -> HouseRule | None:
    names = tuple(_known(scope, _text(tagged, one)) for one in node.nodes("listed"))
    if node.value("SKILLS") == "rename_skill":
        return None
    return HouseRule(node.value("SKILLS"), value=node.value("SKILL") or "", names=names)


def _renamed_skill(node: Node, tagged: Tagged, scope: Scope) -> HouseRule | None:
    old, new = (_known(scope, _text(tagged, one)) for one in node.nodes("listed"))
    renames = node.value("SKILLS") == "rename_skill" or node.value("RENAME") == "plain"
    return HouseRule("rename_skill", old, new) if renames else None


def _signed(node: Node) -> int:
    number: int = node.value("NUMBER")
    return int(node.value("SIGN") or 1) * (1 if number is None else number)


def _ability(node: Node, tagged: Tagged, scope: Scope) -> HouseRule | None:
    words, kind = scope.wording.vocabulary, node.value("SORT") if node.span("MAKE") else "ability"
    called = node.node("called")
    assert called
    if (node.span("MAKE") and kind not in words.own_kinds) or "PREP" in tagged.cells[called.start]:
        return None
    name, pool = titled(_text(tagged, called)), Pool()
    for span in node.spans("DICE"):
        piece = dice.term(span.value)[0]
        pool += Pool.of(piece.count, max(piece.sides, 1))
    own = [span for span in node.children if not isinstance(span, Node)]
    helped = [
        words.units[s.value].track if s.tag == "UNIT" else s.value
        for s in own
        if s.tag in ("SKILL", "RATED", "UNIT")
    ]
    ability = OwnAbility(
        name,
        tuple(filter(None, helped)),
        sum(_signed(one) for one in node.nodes("gives") if not one.span("DICE")),
        pool,
        sum(map(_signed, node.nodes("steps"))),
        sum(map(_signed, node.nodes("costs"))),
        {one.value("SKILL"): one.value("NUMBER") for one in node.nodes("needs")},
        kind,
        sum(map(_signed, node.nodes("restores"))),
    )
    return HouseRule("ability", name, ability=ability)


def _entry(node: Node, tagged: Tagged, scope: Scope) -> HouseRule | None:
    if node.value("ENTRY") not in scope.wording.vocabulary.tables:
        return None
    text = tagged.rest(next(node.spans("REST")).start).lstrip(": ")
    text = "" if text.lower().rstrip(".") in ("as in the book", "default") else text
    return HouseRule("entry", f"{node.value('ENTRY')} {node.value('NUMBER')}", text)


RULES: dict[str, Callable[[Node, Tagged, Scope], HouseRule | None]] = {
    "setting": _setting,
    "teach": _teach,
    "forget": _forget,
    "skills": _skills,
    "renamed_skill": _renamed_skill,
    "ability": _ability,
    "entry": _entry,
}
