"""Reading characters from TOML that people have edited."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from assistant.text import harmless
from rules.core import casting
from rules.core.actions import Action
from rules.core.characters import Trait, Who
from rules.core.dice import Dice, Pool
from rules.core.edits import Change, Create, Edit, Keep
from rules.core.play import Play
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.system import System
from rules.core.telling import listed
from rules.notebook.counters import Count

MOST_CHARACTERS = 1000
_FIELDS = (
    "name",
    "pc",
    "counters",
    "ally",
    "hidden",
    "pronoun",
    "aliases",
    "belongings",
    "notes",
    "numbers",
    "tracks",
)
_ALSO = {
    "skills": "numbers",
    "stats": "numbers",
    "attributes": "numbers",
    "abilities": "ability",
    "armor": "armour",
}


def _match(said: str, known: Sequence[str], what: str) -> str:
    spelled = {name.casefold(): name for name in known}
    key = " ".join(said.replace("_", " ").casefold().split())
    if found := spelled.get(key) or spelled.get(key.removesuffix("s")):
        return found
    near = get_close_matches(key, spelled, 1)
    raise Refusal(
        f"“{said}” is not {what}. "
        + (f"Did you mean {spelled[near[0]]}?" if near else f"Use {listed(known, 'or')}.")
    )


def _resembles(said: str, known: Sequence[str]) -> bool:
    return bool(get_close_matches(said.casefold(), [one.casefold() for one in known], 1, 0.8))


def _text(value: object, field: str) -> str:
    if not isinstance(value, str) or not harmless(value).strip():
        raise Refusal(f"{field} should be some text in quotes.")
    return harmless(value).strip()


def _texts(value: object, field: str, *, commas: bool = True) -> list[str]:
    several = (
        value
        if isinstance(value, list)
        else re.split(r"[,;]", value)
        if isinstance(value, str) and commas
        else [value]
    )
    return [_text(one, field) for one in several if one != ""]


def _number(value: object, field: str) -> int:
    if isinstance(value, bool) or not re.fullmatch(r"[-+]?\d{1,9}(\.0)?", str(value).strip()):
        raise Refusal(f"{field} should be a whole number, not {value!r}.")
    return int(float(str(value)))


def _truth(value: object, field: str) -> bool:
    if str(value).lower() not in ("true", "false", "yes", "no"):
        raise Refusal(f"{field} should be true or false.")
    return str(value).lower() in ("true", "yes")


def _section(value: object, field: str) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise Refusal(f"{field} should be a section, with a line such as Melee = 3 for each.")
    return value


class _Sheet:
    def __init__(self, system: System, state: State, data: object) -> None:
        self.system, self.words = system, system.vocabulary(state.house)
        known = (*_FIELDS, *self.words.trait_kinds)
        self.fields: dict[str, Any] = {}
        for key, value in _section(data, "character").items():
            rated = key.lower() in _ALSO and (
                isinstance(value, dict) or _ALSO[key.lower()] != "numbers"
            )
            name = _match(_ALSO[key.lower()] if rated else key, known, "a field of a sheet")
            self.fields[name] = (
                {**self.fields.get(name, {}), **_section(value, key)}
                if name == "numbers"
                else value
            )
        self.name = _text(self.fields.get("name"), "name")

    def changes(self) -> Iterator[Change]:
        fields, words = self.fields, self.words
        if "pronoun" in fields:
            yield Change(
                "pronoun",
                _match(
                    _text(fields["pronoun"], "pronoun").partition("/")[0],
                    ("he", "she", "they", "it"),
                    "a pronoun",
                ),
            )
        yield from (
            Change("flag", flag, 1)
            for flag in ("ally", "hidden")
            if _truth(fields.get(flag, False), flag)
        )
        yield from (
            Change("alias", alias) for alias in _texts(fields.get("aliases", []), "aliases")
        )
        tracks = [unit.track for unit in words.units.values() if unit.track]
        known = [
            *self.system.own_numbers,
            *words.skills,
            *words.numbers,
            *filter(None, [words.static]),
        ]
        for key, value in fields.get("numbers", {}).items():
            name = _text(key, "a number's name")
            if name.lower().startswith("max ") and not _resembles(name[4:], tracks):
                yield Change("new_track", name[4:], _number(value, key))
            elif name.lower().startswith("max "):
                yield Change("most", _match(name[4:], tracks, "a track"), _number(value, key))
            else:
                fresh = words.open_skills and not _resembles(name, known)
                yield Change(
                    "number",
                    name if fresh else _match(name, known, "a number of this system"),
                    _number(value, key),
                )
        for kind in words.trait_kinds:
            given = fields.get(kind, [])
            for one in (
                _texts(given, kind)
                if isinstance(given, str)
                else given
                if isinstance(given, list)
                else [given]
            ):
                yield Change(
                    "gain", trait=self._trait(kind, one if isinstance(one, dict) else {"name": one})
                )

    def _trait(self, kind: str, data: Mapping[str, Any]) -> Trait:
        facts = {
            _match(key, ("name", "value", "applies", "dice", "tags"), f"a field of a {kind}"): value
            for key, value in data.items()
        }
        name, words, pool = _text(facts.get("name"), f"a {kind}'s name"), self.words, Pool()
        for part in filter(None, str(facts.get("dice", "")).lower().replace(" ", "").split("+")):
            if not (die := re.fullmatch(r"(\d{0,3})d([1-9]\d{0,2})", part)):
                raise Refusal(f'The dice of {name} should be like "d6", not {part!r}.')
            pool += Pool.of(int(die[1] or 1), int(die[2]))
        skills = [*words.skills, *words.moves, *self.fields.get("numbers", {})]
        return Trait(
            kind,
            next((known for known in words.catalogue if known.casefold() == name.casefold()), name),
            _number(facts["value"], f"The value of {name}") if "value" in facts else None,
            tuple(
                one
                if words.situations and not _resembles(one, skills)
                else _match(one, skills[::-1], f"a skill that {name} can apply to")
                for one in _texts(facts.get("applies", []), "applies")
            ),
            pool,
            tuple(
                _match(one, list(words.trait_tags), f"a tag for {name}")
                for one in _texts(facts.get("tags", []), "tags")
            ),
        )

    def actions(self, state: State, *, force: bool) -> list[Action]:
        old, pc = casting.named(state, self.name), _truth(self.fields.get("pc", True), "pc")
        if old and not force:
            raise Refusal(
                "That name is in the cast already. Change it, or add --force to update the sheet."
            )
        who = old.who if old else Who(casting.next_id(state), self.name)
        changes = tuple(
            change
            for change in self.changes()
            if not (old and change.op == "alias" and change.name in old.aliases)
        )
        actions: list[Action] = [
            Edit(who, changes, force)
            if old
            else Create(self.name, pc, changes=changes, anyway=force)
        ]
        actions += [
            Count(who, _text(name, "a counter's name").lower(), _number(count, name), sets=True)
            for name, count in _section(self.fields.get("counters", {}), "counters").items()
        ]
        names = [unit.track for unit in self.words.units.values() if unit.track]
        names += [change.name for change in changes if change.op == "new_track"]
        tracks = _section(self.fields.get("tracks", {}), "tracks").items()
        if left := [
            Change(
                "track",
                _match(key, [*names, *self.system.own_numbers], "a track"),
                _number(str(value).partition("/")[0], key),
            )
            for key, value in tracks
        ]:
            actions.append(Edit(who, tuple(left), force))
        actions += [
            Keep("carry", who, text)
            for text in _texts(self.fields.get("belongings", []), "belongings")
            if not (old and text in old.belongings)
        ]
        return actions + [
            Keep("note", who, text)
            for text in _texts(self.fields.get("notes", []), "notes", commas=False)
            if not (old and text in old.notes)
        ]


def read(system: System, state: State, data: Mapping[str, Any], *, force: bool) -> list[Action]:
    top = {
        _match(key, ("system", "character"), "something that a sheet file opens with"): value
        for key, value in data.items()
    }
    if str(top.get("system", system.name)).lower() != system.name:
        raise Refusal(f"Its sheets are for {top['system']}, and this campaign plays {system.name}.")
    sheets = top["character"] if isinstance(top["character"], list) else [top["character"]]
    if not 0 < len(sheets) <= MOST_CHARACTERS:
        raise Refusal(f"A sheet file holds 1 to {MOST_CHARACTERS} characters.")
    # Each sheet is tried as it is read, so that a refusal can name its place.
    trial, actions = Play(state, Dice(0), "0.0"), []
    for number, given in enumerate(sheets, 1):
        place = f"character {number}"
        try:
            sheet = _Sheet(system, trial.state, given)
            place += f" ({sheet.name})"
            for action in sheet.actions(trial.state, force=force):
                system.resolve(trial, action)
                actions.append(action)
        except Refusal as refusal:
            raise Refusal(f"{place}: {str(refusal).replace('“anyway”', '--force')}") from None
    return actions
