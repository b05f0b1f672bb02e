"""Counters and gear: having, gaining, spending, giving, buying, sharing and dropping."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from grammar.amounts import dice
from grammar.line import Found, Line
from grammar.notebook.holders import owners, people
from grammar.parsing.earley import Node
from grammar.text import english
from grammar.text.lexicon import lexicon
from grammar.text.words import Word, keys
from rules.core import keeping
from rules.core.actions import Action
from rules.core.characters import Trait, Who
from rules.core.dice import Pool
from rules.core.edits import Change, Edit, Keep
from rules.notebook.counters import Count, Recount, held

_NEVER_COUNTED = ("person", "part", "animal", "measure")


def _words(node: Node, line: Line) -> list[Word]:
    named = node.nodes("named")[0]
    return list(line.tagged.words[named.start : named.end])


def _text(node: Node, line: Line) -> str:
    named = node.nodes("named")[0]
    return line.tagged.text(named.start, named.end)


def stems(name: str) -> set[str]:
    return {english.singular(key) for key in keys(name)} - {"of"}


def counter_called(name: str, line: Line) -> str | None:
    """ "an arrow" and "gold" find "arrows" and "gold pieces"."""
    state, said = line.scope.state, stems(name)
    names = {*state.story.purse, *(n for one in state.cast.values() for n in one.counters)}
    same = [one for one in sorted(names) if stems(one) == said]
    near = same or [one for one in names if said < stems(one)]
    return near[0] if same or len(near) == 1 else None


def _new(node: Node, line: Line) -> str | None:
    """A plural in figures, or anything that is plainly a supply."""
    words, is_a = _words(node, line), lexicon().is_a
    head = next((one for one, after in pairwise(words) if after.key == "of"), words[-1])
    plural = english.singular(head.key) != head.key
    figure = line.tagged.words[node.start].text[0].isdigit() or node.span("DICE")
    if node.span("ONE", "PORTION") or not (
        is_a(head, "money", "supplies") or (figure and plural and not is_a(head, *_NEVER_COUNTED))
    ):
        return None
    single = node.value("NUMBER") == 1 and not plural and not is_a(head, "mass")
    return " ".join(word.text.lower() + "s" * (single and word is head) for word in words)


def _count(node: Node, line: Line, who: Who | None, *, makes: bool) -> Count | None:
    """`makes` lets it be a counter that nobody has yet."""
    named = node.nodes("named")[0]
    if line.tagged.has(named.start, "UNIT", "SKILL", "RATED", "POINT", "NAME", "SORT"):
        return None
    if not (
        name := counter_called(_text(node, line), line) or (_new(node, line) if makes else None)
    ):
        return None
    thrown = dice.term(node.value("DICE")) if node.span("DICE") else ()
    amount = 1 if node.value("NUMBER") is None else node.value("NUMBER")
    if node.span("PORTION"):
        amount = max(0, held(line.scope.state, who).get(name, 0)) // int(node.value("PORTION"))
    return Count(who, name, amount, dice=thrown, anyway=line.tagged.marked("anyway"))


def gear(name: str, last: Word, line: Line, who: Who, written: str | None = None) -> Action:
    """A weapon, if it is one and the game has any. `written` are its dice."""
    vocabulary, is_a = line.scope.wording.vocabulary, lexicon().is_a
    if not ((written or is_a(last, "blade", "gun")) and "weapon" in vocabulary.trait_kinds):
        return Keep("carry", who, name + (f" ({written})" if written else ""))
    pieces = dice.term(written) if written else ()
    pool = sum((Pool.of(one.count, max(one.sides, 1)) for one in pieces if one.op == "d"), Pool())
    tags = ("ranged",) if is_a(last, "gun") and "ranged" in vocabulary.trait_tags else ()
    return Edit(who, (Change("gain", trait=Trait("weapon", name, dice=pool, tags=tags)),))


def _gear(node: Node, line: Line, who: Who) -> Action:
    return gear(_text(node, line), _words(node, line)[-1], line, who, node.value("DICE"))


def _goods(node: Node, line: Line, who: Who | None) -> Iterator[Action | None]:
    for one in node.nodes("amount", "thing"):
        count = _count(one, line, who, makes=True) if one.name == "amount" else None
        plain = not one.span("NUMBER") and not (one.name == "amount" and one.span("DICE"))
        yield count or (_gear(one, line, who) if who and plain else None)


def _the_one(amount: Node, line: Line) -> bool:
    """ "the arrow" is a thing in the story, where "the arrows" are all of them."""
    last = _words(amount, line)[-1]
    return line.tagged.key(amount.start) == "the" and not (
        last.key.endswith("s") or lexicon().is_a(last, "mass")
    )


def _stock(node: Node, line: Line) -> Found:
    things, is_a = node.nodes("amount", "thing"), lexicon().is_a
    if node.span("PORTION"):  # "Wren has the key"
        return not things[1:] and _taken(_text(things[0], line), node, line)
    gear = [one for one in things if not one.span("NUMBER")]
    if any(is_a(_words(one, line)[-1], *_NEVER_COUNTED) for one in gear):
        return None
    # "has a knife" and "carries a torch" are story, unless they stand in a list of gear.
    listed = len(things) > len(gear) or (node.value("HOLDS") == "carries" and len(things) > 1)
    armed = node.value("HOLDS") == "carries" and all(
        is_a(_words(one, line)[-1], "blade", "club", "gun", "loot") or one.span("DICE")
        for one in gear
    )
    if not (listed or armed):
        return None
    each = bool(node.span("EACH"))
    found = [
        a for who in owners(node.node("holders"), line, each=each) for a in _goods(node, line, who)
    ]
    return _all([replace(a, sets=True) if isinstance(a, Count) else a for a in found])


def _all(found: list[Action | None]) -> Found:
    return None not in found and list(filter(None, found))


def _tally(node: Node, line: Line) -> Found:
    verb, amounts = node.value("MOVES"), node.nodes("amount")
    sign = -1 if verb in ("spends", "uses") else 1
    if node.span("PORTION") and (sign > 0 or _the_one(amounts[0], line)):
        only_used = verb == "uses" or line.tagged.words[amounts[0].start - 1].among("use")
        handled = [_handled(_text(one, line), node, line) for one in amounts]
        return not only_used and [one for one in handled if isinstance(one, Action)]
    # "fires an arrow at Pike" is an attack, and "takes a coin from Pike" a theft.
    if verb in ("uses", "finds") and any(
        s.start > amounts[0].start for s in line.tagged.spans("NAME", "PRONOUN")
    ):
        return None
    if verb == "uses" and node.span("REASON"):
        return None
    money = all(lexicon().is_a(_words(one, line)[-1], "money", "supplies") for one in amounts)
    makes = verb == "gains" or (verb == "finds" and money)
    holders = owners(node.node("holders"), line, each=bool(node.span("EACH")))
    counts = [_count(one, line, who, makes=makes) for who in holders for one in amounts]
    moved: list[Action | None] = [one and replace(one, amount=sign * one.amount) for one in counts]
    return _all(moved + (_bought(node, line, holders) if verb == "spends" and money else []))


def _bought(node: Node, line: Line, holders: list[Who | None]) -> list[Action | None]:
    """The keycard of "spends 300 credits on a forged keycard"."""
    rest, last = node.span("REST"), len(line.tagged.words) - 1
    last -= line.tagged.breaks(last)
    if not (rest and line.tagged.has(rest.start, "ONE") and (who := holders[0])):
        return []
    word = line.tagged.words[last]
    kept = last - rest.start < 4 and lexicon().is_a(word, "loot", "blade", "gun")
    return [gear(line.tagged.text(rest.start + 1, last + 1), word, line, who)] * kept


def _grant(node: Node, line: Line) -> Found:
    """As in "give Wren a lantern and 2 potions", which has a count to show that it is an order."""
    takers = people(node.node("holders"), line)
    found = [one for who in takers for one in _goods(node, line, who)]
    counted = any(isinstance(one, Count) for one in found) and not node.span("PORTION")
    return counted and line.tagged.key(node.start) == "give" and _all(found)


def _gift(node: Node, line: Line) -> Found:
    givers, taker = owners(node.node("holders"), line), node.nodes("taker")[0]
    takers = owners(taker.node("holders"), line, each=bool(node.span("EACH")))
    if (
        len(givers) != 1
        or _the_one(node.nodes("amount")[0], line)
        or not (count := _count(node.nodes("amount")[0], line, givers[0], makes=False))
    ):
        return None
    giver = line.scope.state[count.who] if count.who else None
    if giver and not giver.pc and count.name not in giver.counters:  # NPCs' pockets are not kept
        return [replace(count, who=who) for who in takers]
    return [replace(count, to=(who,)) for who in takers] or replace(count, amount=-count.amount)


def _trade(node: Node, line: Line) -> Found:
    traders, sells = owners(node.node("holders"), line), node.value("TRADES") == "sells"
    price = node.nodes("price")[0].nodes("amount")[0]
    if len(traders) != 1 or not (money := _count(price, line, traders[0], makes=sells)):
        return None
    goods = list(_goods(node, line, money.who))
    if node.span("EACH") and isinstance(goods[0], Count):
        money = replace(money, amount=money.amount * goods[0].amount)
    if not sells:
        return [replace(money, amount=-money.amount), *filter(None, goods)]
    sold = [replace(one, amount=-one.amount) for one in goods if isinstance(one, Count)]
    parted = (_parted_with(_text(one, line), money.who, line) for one in node.nodes("thing"))
    return [*sold, *filter(None, parted), money]


def _parted_with(name: str, who: Who | None, line: Line) -> Keep | None:
    one = line.scope.state[who] if who else None
    held = [*one.belongings, *(trait.name for trait in one.all_of("weapon"))] if one else []
    found = next((thing for thing in held if stems(name) <= stems(thing)), None)
    return Keep("drop", who, found) if who and found else None


def _split(node: Node, line: Line) -> Found:
    holders, taker = owners(node.node("holders"), line), node.node("taker")
    giver = holders[0] if len(holders) == 1 else None
    if not (count := _count(node.nodes("amount")[0], line, giver, makes=True)):
        return None
    named = people(taker.node("holders"), line) if taker else []
    if line.tagged.says("with") or not named:
        named = [*filter(None, holders), *named] if named or holders[1:] else []
    among = tuple(
        dict.fromkeys(named or (one.who for one in line.scope.state.party() if one.present))
    )
    # What nobody has yet is loot.
    loot = not giver and line.scope.state.story.purse.get(count.name, 0) < count.amount
    return bool(among) and replace(count, to=among, found=loot)


def _recount(node: Node, line: Line) -> Found:
    name, named = counter_called(_text(node, line), line), node.nodes("named")[0]
    termed = ("UNIT", "SKILL", "SHORT", "RATED", "TRAIT", "SORT", "DC", "MOST", "WORTH", "NAME")
    if node.span("SET") and not any(
        line.tagged.has(at, *termed) for at in range(named.start, named.end)
    ):
        name = name or _text(node, line).lower()
    holders = owners(node.node("holders"), line)
    return [Count(who, name, node.value("NUMBER"), sets=True) for who in holders] if name else None


def _spent(node: Node, line: Line) -> Found:
    name, state = counter_called(_text(node, line), line), line.scope.state
    holders = (who for who in owners(node.node("holders"), line) if name in held(state, who))
    return [Count(who, name, 0, sets=True) for who in holders if name]


def _debt(node: Node, line: Line) -> Found:
    owing, owed = (line.people.all([span], "anyone")[0] for span in node.spans("NAME"))
    rest = next(node.spans("REST"))
    counted = line.tagged.has(rest.start, "NUMBER")
    return counted and Keep(
        "note", owing, f"owes {owed} {line.tagged.rest(rest.start).rstrip('.')}"
    )


def _mend(node: Node, line: Line) -> Found:
    named = line.people.all(node.spans("NAME"), "anyone")
    step = line.scope.state.talk.counted
    return bool(step) and Recount(step, node.value("NUMBER"), named[0] if named else None)


def _handled(name: str, node: Node, line: Line) -> Found:
    """Only what is on a sheet or on record: the rest is narration."""
    holders = people(node.node("holders"), line)
    if node.value("HANDLES") == "drop" or node.value("MOVES") == "spends":
        return len(holders) == 1 and _parted_with(name, holders[0], line)
    return _taken(name, node, line)


def _taken(name: str, node: Node, line: Line) -> Found:
    state, holders = line.scope.state, people(node.node("holders"), line)
    if len(holders) != 1:
        return None
    if thing := keeping.lying(state, name):
        return Keep("carry", holders[0], thing.name)
    items = [
        one for one in state.world.values() if one.kind == "item" and stems(name) <= stems(one.name)
    ]
    if len(items) != 1:
        return None
    kept = (_parted_with(items[0].name, one.who, line) for one in state.cast.values())
    if old := next(filter(None, kept), None):
        return old.owner != holders[0] and replace(old, to=holders[0])
    return Keep("carry", holders[0], items[0].name)


READERS: dict[str, Callable[[Node, Line], Found]] = {
    "stock": _stock,
    "tally": _tally,
    "gift": _gift,
    "grant": _grant,
    "trade": _trade,
    "split": _split,
    "recount": _recount,
    "spent": _spent,
    "debt": _debt,
    "mend": _mend,
    "handling": lambda node, line: _handled(_text(node, line), node, line),
}
