"""Events that change a character."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from rules.core.characters import Character, Effect, Track, Trait, Who
from rules.core.events import Event
from rules.core.state import State
from rules.core.story import Record, Secrets
from rules.core.telling import Told, minus


def retrack(state: State, who: Who, name: str, track: Track) -> State:
    """Put a track in place, and keep `out` and the age of the wound true to it."""
    character = state[who]
    old = character.tracks.get(name, track)
    hurt = track.vital and track.left < track.most
    since = (old.hurt_since or state.stage.session) if hurt else None
    tracks = {**character.tracks, name: replace(track, hurt_since=since)}
    out = character.out
    if track.vital and track.left != old.left:
        empty = all(one.left <= 0 for one in tracks.values() if one.vital)
        out = empty or (out and track.left < old.left)
    return state.changing(who, tracks=tracks, out=out)


@dataclass(frozen=True)
class Joined(Event, tag="joined"):
    character: Character

    def makes(self) -> Record:
        return Record("character", self.character.name, self.character.id)

    def apply(self, state: State) -> State:
        return replace(state, cast={**state.cast, self.character.id: self.character})


@dataclass(frozen=True)
class Described(Event, tag="described"):
    """A change to who someone is or where they stand."""

    who: Who
    text: str = ""
    name: str | None = None
    pronoun: str | None = None
    aliases: tuple[str, ...] | None = None
    flags: dict[str, bool] = field(default_factory=dict)
    former: tuple[str, ...] | None = None

    def makes(self) -> Record | None:
        name = self.name or (self.aliases and self.aliases[-1])
        return Record("name", name, self.who.id) if name else None

    def apply(self, state: State) -> State:
        fields = {
            "name": self.name,
            "pronoun": self.pronoun,
            "aliases": self.aliases,
            "former": self.former,
        }
        stated = {key: value for key, value in fields.items() if value is not None}
        return state.changing(self.who, **stated, **self.flags)

    def tell(self) -> Iterator[Told]:
        if self.text:
            yield Told("change", self.text)


@dataclass(frozen=True)
class NumberSet(Event, tag="number_set"):
    who: Who
    name: str
    value: int | None
    before: int | None = None
    quiet: bool = False

    def settle(self, state: State) -> Self:
        return replace(self, before=state[self.who].numbers.get(self.name))

    def apply(self, state: State) -> State:
        numbers = {**state[self.who].numbers, self.name: self.value}
        return state.changing(self.who, numbers={k: v for k, v in numbers.items() if v is not None})

    def tell(self) -> Iterator[Told]:
        if not self.quiet:
            before = "" if self.before is None else f"{minus(self.before)} → "
            after = "none" if self.value is None else minus(self.value)
            yield Told("change", f"{self.who}: {self.name} {before}{after}")


@dataclass(frozen=True)
class TraitChanged(Event, tag="trait_changed"):
    who: Who
    old: Trait | None
    new: Trait | None

    def makes(self) -> Record | None:
        anew = self.new and not (self.old and self.old.name == self.new.name)
        return self.touches() if anew else None

    def touches(self) -> Record | None:
        trait = self.new or self.old
        return Record("trait", trait.name, self.who.id) if trait else None

    def apply(self, state: State) -> State:
        traits = state[self.who].traits
        changed = [self.new if trait == self.old else trait for trait in traits]
        if self.old not in traits:
            changed.append(self.new)
        return state.changing(self.who, traits=tuple(filter(None, changed)))

    def tell(self) -> Iterator[Told]:
        if self.new:
            was = f" (was {self.old})" if self.old else ""
            yield Told("change", f"{self.who}: {self.new.kind} {self.new}{was}")
        elif self.old:
            yield Told("change", f"{self.who} loses the {self.old.kind} {self.old.name}")


@dataclass(frozen=True)
class TrackSized(Event, tag="track_sized"):
    """A track is made, resized or removed. Damage already taken stays taken."""

    who: Who
    name: str
    track: Track | None
    before: Track | None = None
    after: Track | None = None
    quiet: bool = False

    def settle(self, state: State) -> Self:
        old, new = state[self.who].tracks.get(self.name), self.track
        if old and new:
            left = max(0, old.left + new.most - old.most) if old.boxed else min(old.left, new.most)
            marked = tuple(one for one in old.marked if one in new.worths)
            new = replace(new, left=left, hurt_since=old.hurt_since, marked=marked)
        return replace(self, before=old, after=new)

    def apply(self, state: State) -> State:
        if self.after:
            return retrack(state, self.who, self.name, self.after)
        tracks = {k: v for k, v in state[self.who].tracks.items() if k != self.name}
        return state.changing(self.who, tracks=tracks)

    def tell(self) -> Iterator[Told]:
        if not self.quiet and self.before and self.after and str(self.before) != str(self.after):
            yield Told("change", f"{self.who}: {self.name} {self.before} → {self.after}")


@dataclass(frozen=True)
class TrackMoved(Event, tag="track_moved"):
    """Points gained or spent, or recovery. To `spend` needs the points; to `owe` does not."""

    who: Who
    name: str
    amount: int
    how: Literal["add", "set", "spend", "owe"] = "add"
    reason: str = ""
    before: int = 0
    after: int = 0
    most: int | None = None  # shown for tracks of boxes

    def settle(self, state: State) -> Self:
        track = state[self.who].tracks[self.name]
        after = min(track.most, self.amount + (0 if self.how == "set" else track.left))
        if track.boxed or track.least is not None:
            after = max(track.least or 0, after)
        most = track.most if track.boxed else None
        return replace(self, before=track.left, after=after, most=most)

    def apply(self, state: State) -> State:
        track = state[self.who].tracks[self.name]
        return retrack(state, self.who, self.name, replace(track, left=self.after))

    def in_brief(self) -> str | None:
        if self.most is None or self.how == "set":
            return None
        return f"{self.who} takes {-self.amount}" if self.amount < 0 else f"{self.who} recovers"

    def tell(self) -> Iterator[Told]:
        most = "" if self.most is None else f"/{self.most}"
        capped = self.how == "add" and self.after != self.before + self.amount and not most
        notes = ", ".join(filter(None, [self.reason, "at the limit" if capped else ""]))
        change = f"{self.who}: {self.name} {minus(self.before)} → {minus(self.after)}{most}"
        yield Told("change", f"{change} ({notes})" if notes else change)


@dataclass(frozen=True)
class Loss:
    track: str
    before: int
    after: int
    most: int


@dataclass(frozen=True)
class Damaged(Event, tag="damaged"):
    """An amount of damage, which empties each of `tracks` in turn."""

    who: Who
    amount: int
    tracks: tuple[str, ...]
    losses: tuple[Loss, ...] = ()
    drops: bool = False

    def settle(self, state: State) -> Self:
        losses, rest = [], self.amount
        for name in self.tracks:
            track = state[self.who].tracks[name]
            if taken := min(rest, track.left):
                losses.append(Loss(name, track.left, track.left - taken, track.most))
                rest -= taken
        settled = replace(self, losses=tuple(losses))
        return replace(settled, drops=settled.apply(state)[self.who].out > state[self.who].out)

    def in_brief(self) -> str:
        return f"{self.who} takes {self.amount}"

    def taken(self, track: str) -> int:
        return sum(loss.before - loss.after for loss in self.losses if loss.track == track)

    def misfit(self, state: State) -> str | None:
        deepest = self.tracks[-1]
        was, now = self.taken(deepest), self.settle(state).taken(deepest)
        changed = len(self.tracks) > 1 and was != now
        return f"it now costs {self.who} {now} {deepest}, not {was}" if changed else None

    def apply(self, state: State) -> State:
        for loss in self.losses:
            track = replace(state[self.who].tracks[loss.track], left=loss.after)
            state = retrack(state, self.who, loss.track, track)
        return state

    def tell(self) -> Iterator[Told]:
        losses = ", ".join(f"{x.track} {x.before} → {x.after}/{x.most}" for x in self.losses)
        text = f"{self.who} takes {self.amount}: {losses or 'no change'}"
        yield Told("change", text, "out" if self.drops else "", "bad")


@dataclass(frozen=True)
class EffectGained(Event, tag="effect_gained"):
    who: Who
    effect: Effect

    def makes(self) -> Record | None:
        return Record("condition", self.effect.name, self.who.id) if self.effect.name else None

    def apply(self, state: State) -> State:
        return state.changing(self.who, effects=(*state[self.who].effects, self.effect))

    def tell(self) -> Iterator[Told]:
        yield Told("change", f"{self.who}: {self.effect.label}")


@dataclass(frozen=True)
class EffectUsed(Event, tag="effect_used"):
    who: Who
    effect: Effect
    verb: str = "used"

    def touches(self) -> Record | None:
        return Record("condition", self.effect.name, self.who.id) if self.effect.name else None

    def _others(self, state: State) -> tuple[Effect, ...]:
        return tuple(one for one in state[self.who].effects if one.id != self.effect.id)

    def misfit(self, state: State) -> str | None:
        gone = len(self._others(state)) == len(state[self.who].effects)
        return f"it used “{self.effect.label}”, which is gone" if gone else None

    def apply(self, state: State) -> State:
        return state.changing(self.who, effects=self._others(state))

    def tell(self) -> Iterator[Told]:
        what = f" {self.effect.name}" if self.effect.name else f": {self.effect.label}"
        yield Told("change", f"{self.who} {self.verb}{what}")


@dataclass(frozen=True)
class Veiled(Event, tag="veiled"):
    record: Record
    secret: bool

    def apply(self, state: State) -> State:
        kept, told = (
            tuple(one for one in among if one.key != self.record.key)
            for among in (state.secrets.kept, state.secrets.told)
        )
        mark = (self.record,)
        secrets = Secrets(kept + mark, told) if self.secret else Secrets(kept, told + mark)
        return replace(state, secrets=secrets)

    def tell(self) -> Iterator[Told]:
        standing = "hidden from" if self.secret else "known to"
        if (kind := self.record.kind) == "lore":
            yield Told("change", f"{self.record.name} is {standing} the players")
        elif kind != "character":
            yield Told("change", f"The {kind} “{self.record.name}” is {standing} the players")
