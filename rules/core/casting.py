"""Making characters and changing their sheets."""

from dataclasses import replace

from rules.core import turns
from rules.core.characters import Character, Trait, Who
from rules.core.edits import Change, Create, Edit
from rules.core.events import HouseChanged, Said
from rules.core.keeping import Kept, Parted
from rules.core.play import Play
from rules.core.refusal import LONGEST_NAME, MOST_AT_ONCE, MOST_NUMBER, Refusal
from rules.core.roles import Sheets
from rules.core.sheet_events import (
    Described,
    Joined,
    NumberSet,
    TrackSized,
    TraitChanged,
    Veiled,
)
from rules.core.state import State
from rules.core.story import Dropped, Record
from rules.core.telling import listed, minus
from rules.core.tracks import size_of

_FLAGS = {
    "pc": ("is now an NPC", "is now a PC"),
    "ally": ("is now against the party", "is now on the party's side"),
    "present": ("leaves the scene", "enters the scene"),
    "retired": ("is back in the cast", "is retired"),
    "hidden": ("is known to the players", "is hidden from the players"),
    "out": ("is back up", "is out"),
}


def named(state: State, name: str) -> Character | None:
    wanted = name.casefold()
    return next((one for one in state.cast.values() if one.name.casefold() == wanted), None)


def next_id(state: State) -> str:
    return str(int(next(reversed(state.cast), "0")) + 1)


def numbered(state: State, name: str, count: int) -> list[str]:
    """The next free names of a series: after Thug 3 comes Thug 4."""
    parts = (one.name.rpartition(" ") for one in state.cast.values())
    taken = [int(end) for stem, _, end in parts if stem.lower() == name.lower() and end.isdecimal()]
    first = max(taken, default=0) + 1
    return [f"{name} {number}" for number in range(first, first + count)]


def create(system: Sheets, play: Play, order: Create) -> None:
    if not 1 <= order.count <= MOST_AT_ONCE:
        raise Refusal(f"One line can make 1 to {MOST_AT_ONCE} characters.")
    names = [order.name] if order.count == 1 else numbered(play.state, order.name, order.count)
    for name in names:
        _check_name(play.state, name)
        # The sheet is built aside, so that the log shows one arrival and not a dozen changes.
        draft = Play(play.state, play.dice, play.step)
        who = Who(next_id(play.state), name)
        draft.emit(Joined(Character(who.id, name, pc=order.pc, ally=order.pc)))
        system.derive(draft, who)
        _change_all(system, draft, who, order.changes, anyway=order.anyway, new=True)
        play.emit(Joined(draft[who]))
        for event in draft.events:
            if isinstance(event, HouseChanged):
                play.emit(event)
        turns.reorder(play, "join", who)
    role = ("PC" if order.pc else "NPC") + "s" * (order.count > 1)
    play.read_as(f"New {role}: {listed(names)}")
    play.emit(Said("change", system.summary(play.state, play[who])))
    for event in draft.events:
        if isinstance(event, Said):
            play.emit(event)


def edit(system: Sheets, play: Play, order: Edit) -> None:
    _change_all(system, play, order.target, order.changes, anyway=order.anyway, new=False)


def _change_all(
    system: Sheets, play: Play, who: Who, changes: tuple[Change, ...], *, anyway: bool, new: bool
) -> None:
    before = play[who]
    for change in changes:
        if abs(change.value) > MOST_NUMBER:
            raise Refusal(f"{change.value:,} is past the limit of {MOST_NUMBER:,}.")
    # A template comes first, so that what is stated beside it stands.
    changes = tuple(sorted(changes, key=lambda change: change.op != "template"))
    stated = [part for change in changes for part in system.spell_out(before, change)]
    # Numbers come first, so that a prerequisite can be met in the line that needs it.
    for change in sorted(stated, key=lambda change: change.op not in ("number", "shift", "flag")):
        _change(system, play, play[who].who, change, new=new)
        system.derive(play, who)
    system.review(play, None if new else before, play[who], anyway=anyway)


def _change(system: Sheets, play: Play, who: Who, change: Change, *, new: bool) -> None:
    character, name = play[who], change.name
    match change.op:
        case "number" | "shift":
            value = change.value + (character.numbers.get(name, 0) if change.op == "shift" else 0)
            system.admit_number(play, name, value)
            play.emit(NumberSet(who, name, value))
        case "track" | "most" | "size":
            _set_track(system, play, who, change, new=new)
        case "new_track":
            _add_track(system, play, who, change)
        case "gain":
            assert change.trait
            _check_length(change.trait.name)
            for part in system.traits_in(play.state, change.trait):
                stated = _over(character.trait(part.kind, part.name), part)
                trait = system.admit_trait(play.state, stated)
                play.emit(TraitChanged(who, character.trait(trait.kind, trait.name), trait))
                if trait.value != stated.value and stated.value is None:
                    play.remark(f"Its points are assumed. Say “{trait.name} is 3” for others.")
        case "lose" | "rename_trait":
            _drop_or_rename(play, character, change)
        case "rename":
            if name.casefold() != character.name.casefold():
                _check_name(play.state, name)
            former = (*character.former, character.name)
            play.emit(Described(who, f"{who} is now called {name}", name=name, former=former))
        case "alias":
            _check_name(play.state, name)
            aliases = tuple(dict.fromkeys((*character.aliases, name)))
            play.emit(Described(who, f"{who} is also called {name}", aliases=aliases))
        case "note":
            play.emit(Kept(who, "notes", name))
        case "pronoun":
            play.emit(Described(who, f"{who}: pronoun “{name}”", pronoun=name))
        case "me":
            play.emit(HouseChanged(replace(play.state.house, me=who.id), f"“I” now means {who}"))
        case "flag":
            _flag(system, play, who, name, on=bool(change.value))


def _over(old: Trait | None, new: Trait) -> Trait:
    """Restating part of a trait leaves the rest as it was."""
    if not old:
        return new
    value = old.value if new.value is None else new.value
    applies, dice, tags = new.applies or old.applies, new.dice or old.dice, new.tags or old.tags
    return replace(old, value=value, applies=applies, dice=dice, tags=tags)


def _drop_or_rename(play: Play, character: Character, change: Change) -> None:
    who = character.who
    if not change.trait:
        if change.name not in character.numbers:
            raise Refusal(f"{who} has no {change.name} to lose.")
        play.emit(NumberSet(who, change.name, None))
        return
    old = character.trait(change.trait.kind, change.trait.name)
    if not old:
        raise Refusal(f"{who} has no {change.trait.kind} called {change.trait.name}.")
    _check_length(change.name)
    renamed = replace(old, name=change.name) if change.op == "rename_trait" else None
    play.emit(TraitChanged(who, old, renamed))
    if old.kind == "weapon" and not renamed:
        play.emit(Parted(Dropped(old.name, who, old)))


def _add_track(system: Sheets, play: Play, who: Who, change: Change) -> None:
    """With no boxes, it is taken away."""
    house, name = play.state.house, change.name
    _check_length(name)
    if name not in {*house.tracks, *system.sizes(play.state, play[who])}:
        tracks = {**house.tracks, name: None}
        play.emit(HouseChanged(replace(house, tracks=tracks), f"New track: {name}"))
    had = name in play[who].tracks
    play.emit(NumberSet(who, size_of(name), change.value, quiet=True))
    system.derive(play, who)
    if not (track := play[who].tracks.get(name)) and not had:
        raise Refusal(f"{who} has no {name} track, and this game leaves no place for one.")
    if not track:
        play.say("change", f"{who} no longer has a {name} track")
    elif not (had and system.shows_resizing):
        play.say("change", f"{who}: {name} {track}")


def _set_track(system: Sheets, play: Play, who: Who, change: Change, *, new: bool) -> None:
    character, name, value = play[who], change.name, change.value
    track = character.tracks.get(name)
    if not track:
        raise Refusal(f"{who} has no {name}: {'PCs' if character.pc else 'NPCs'} go without.")
    least = 0 if track.vital or change.op == "most" else track.least
    if least is not None and value < least:
        raise Refusal(f"{name.capitalize()} cannot be less than {minus(least)}.")
    untouched = track.vital and (new or (not character.pc and track.left == track.most))
    resize = change.op == "most" or (change.op == "size" and untouched)
    if resize or value > track.most:
        play.emit(NumberSet(who, size_of(name), value, quiet=True))
        play.emit(TrackSized(who, name, replace(track, most=value)))
    if not resize and play[who].tracks[name].left != value:
        play.emit(system.track_set(who, name, value))
    elif track == play[who].tracks[name] and not new:
        play.emit(Said("change", f"{who}: {name} is {track}, as it was"))


def _flag(system: Sheets, play: Play, who: Who, flag: str, *, on: bool) -> None:
    flags = {flag: on}
    if flag == "retired":
        flags["present"] = not on
    if on and flag == "present":
        flags["retired"] = False
    if on and flag == "pc":
        flags["ally"] = True
    if on and flag == "ally" and play[who].played and not play[who].retired:
        flags["present"] = True
    if flag == "out" and not on:
        system.help_up(play, who)
    play.emit(Described(who, f"{who} {_FLAGS[flag][on]}", flags=flags))
    if not on and flag == "hidden":
        play.emit(Veiled(Record("character", "", who.id), secret=False))
    if on and flag == "hidden" and play[who].played:
        play.remark(f"Recaps and exports drop every line that names {who}, until “reveal {who}”.")
    order = play.state.stage.turns.order if play.state.stage.turns else ()
    if "present" in flags and flags["present"] != (who in order):
        turns.reorder(play, "join" if flags["present"] else "leave", who)


def _check_length(name: str) -> None:
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A name can have {LONGEST_NAME} characters at most.")


def _check_name(state: State, name: str) -> None:
    _check_length(name)
    if taken := named(state, name):
        raise Refusal(f"There is already a character called {taken.name}. Pick another name.")
