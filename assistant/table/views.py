"""What can be shown of the present: a sheet, everyone's state, and the campaign's own lists."""

from collections.abc import Callable, Container
from functools import partial

from assistant.audience.sheets import sheet_lines
from assistant.table import shelves, telling
from assistant.table.reply import Reply
from assistant.text import shortened
from rules.core.characters import CONDITION, Character
from rules.core.state import State
from rules.core.story import Lore
from rules.core.system import System
from rules.core.telling import Told, columns
from rules.notebook import world

_NOBODY = "There is nobody yet. “help characters” shows how to make someone."
_COMMON = ("name", "pc", "pronoun", "present", "retired", "hidden", "out")


def standing(one: Character) -> list[str]:
    flags = {"out": one.out, "retired": one.retired, "hidden": one.hidden}
    flags["off stage"] = not one.present and not one.retired
    return [word for word, holds in flags.items() if holds]


def sheet(system: System, state: State, one: Character) -> Reply:
    role = "PC" if one.pc else "ally" if one.ally else "NPC"
    heading = f"{one.name} ({', '.join(filter(None, [role, one.pronoun, *standing(one)]))})"
    fields = {name: getattr(one, name) for name in _COMMON} | system.sheet(state, one)[0]
    fields |= {
        "aliases": list(one.aliases),
        "belongings": list(one.belongings),
        "notes": list(one.notes),
    }
    fields |= {"counters": one.counters, "conditions": [e.name for e in one.under(CONDITION)]}
    for name, track in one.tracks.items() if state.house.tracks else ():
        fields = {f"{name}_left": track.left, f"{name}_max": track.most} | fields
    fields["effects"] = [effect.label for effect in one.effects]
    lines = [Told("heading", heading), *sheet_lines(system, state, one)]
    lines += [Told("remark", f"Secret: {', '.join(kept)}")] if (kept := _kept(state, one)) else []
    known = _lore_rows(state, world.record(state, world.dossier_id(one.who)))
    return Reply(lines=lines + known, sheet=fields, secret=bool(one.notes or kept or known))


def _lore_rows(state: State, one: Lore) -> list[Told]:
    rows = {
        "Also": ", ".join(one.aliases),
        "Ties": "; ".join(words for _, _, words in world.ties(state, one.id)),
        "Notes": "; ".join(one.notes),
    }
    return [
        *(Told("text", part) for part in one.description.splitlines() if part),
        *System.rows(rows),
    ]


def _standing(state: State, one: Lore) -> str:
    kept = any(record.owner == one.id for record in state.secrets.kept)
    return "secret" if kept else "revealed" if world.is_revealed(state, one) else "private"


def lore(state: State, one: Lore) -> Reply:
    heading = Told("heading", f"{one.name} ({one.kind}, {_standing(state, one)})")
    return Reply(lines=[heading, *_lore_rows(state, one)], secret=True)


def _records(kinds: tuple[str, ...], system: System, state: State) -> list[Told]:
    found = sorted(
        (one for one in state.world.values() if one.kind in kinds),
        key=lambda one: (one.kind, one.name),
    )
    return columns(
        (one.name, one.kind, _standing(state, one), shortened(one.description.partition("\n")[0]))
        for one in found
    )


def _kept(state: State, one: Character) -> list[str]:
    return [record.name for record in state.secrets.kept if record.owner == one.id]


def where(state: State) -> str:
    stage = state.stage
    scene = (
        "between scenes"
        if stage.title is None
        else f"scene {stage.scene}" + (f": {stage.title}" if stage.title else "")
    )
    return f"Session {stage.session}, {scene}" + (
        f" · round {stage.turns.round}" if stage.turns else ""
    )


def story(system: System, state: State) -> list[Told]:
    kept = {(one.kind, one.name) for one in state.secrets.kept}
    threads, clocks = (
        "; ".join(f"{one}{' (secret)' * ((kind, one.name) in kept)}" for one in among if one.open)
        for kind, among in (("thread", state.story.threads), ("clock", state.story.clocks))
    )
    tension = str(state.story.tension) if system.setting(state, "solo") == "on" else ""
    purse = ", ".join(f"{count} {name}" for name, count in state.story.purse.items())
    rows = {"Threads": threads, "Clocks": clocks, "Tension": tension, "Party": purse}
    return [Told("row", f"{title:<10} {text}") for title, text in rows.items() if text]


def everyone(system: System, state: State) -> list[Told]:
    turns = state.stage.turns
    order = [state[who] for who in turns.order] if turns else []
    order += sorted((one for one in state.here() if one not in order), key=lambda one: not one.pc)
    rows = [
        (
            ("> " if turns and turns.whose == one.who else "  ") + one.name,
            system.tracks(one),
            "; ".join([*standing(one), *(effect.label for effect in one.effects)]),
        )
        for one in order
    ]
    return [
        Told("heading", where(state)),
        *columns(rows),
        *story(system, state),
        *telling.offers(system, state, [o.step for o in state.stage.offers]),
    ]


def _cast(pcs: Container[bool], system: System, state: State) -> list[Told]:
    return columns(
        (one.name, "PC" if one.pc else "NPC", ", ".join(standing(one)))
        for one in state.cast.values()
        if one.pc in pcs
    )


def _skills(system: System, state: State) -> list[Told]:
    return [Told("text", names) for names in [", ".join(system.skills(state.house))] if names]


def _words(system: System, state: State) -> list[Told]:
    words = [(word, skill or "narration") for word, skill in state.house.words.items()]
    return columns([*words, *state.house.rolls.items()])


def _settings(system: System, state: State) -> list[Told]:
    rows = columns(
        (name, system.setting(state, name), one.about) for name, one in system.settings.items()
    )
    return [*rows, Told("remark", "Change one as in “set roll less to on”.")]


VIEWS: dict[str, tuple[Callable[[System, State], list[Told]], str]] = {
    "everyone": (everyone, ""),
    "cast": (partial(_cast, (True, False)), _NOBODY),
    "pcs": (partial(_cast, (True,)), _NOBODY),
    "npcs": (partial(_cast, (False,)), _NOBODY),
    "skills": (_skills, "This game has no skills."),
    "offers": (telling.offers, "No offers are open."),
    "words": (_words, "No words have been learned. Teach one as in “lockpicking is Deceit here”."),
    "settings": (_settings, ""),
    "story": (story, "No threads or clocks are open. Start one as in “new thread: find the idol”."),
    "world": (partial(_records, world.KINDS), "Nothing is recorded. “help world” shows how."),
    **{
        kind: (partial(_records, (kind,)), f"No {kind}s are recorded. “help world” shows how.")
        for kind in world.KINDS
    },
}


def view(system: System, state: State, name: str) -> Reply:
    kind, _, which = name.partition(" ")
    if kind in shelves.VIEWS:
        return Reply(lines=shelves.VIEWS[kind](state, which))
    show, empty = VIEWS[name]
    return Reply(
        lines=show(system, state) or [Told("remark", empty)], secret=name in ("world", *world.KINDS)
    )
