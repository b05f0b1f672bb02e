"""Special abilities. Each is a small piece that hooks into the roll where it needs to."""

from dataclasses import dataclass

from rules.core.actions import Choice, Choose
from rules.core.characters import Character
from rules.core.dice import Pool
from rules.core.edits import OwnAbility
from rules.core.events import Flat
from rules.core.play import Play
from rules.core.refusal import Refusal, forbid
from rules.core.sheet_events import EffectUsed
from rules.core.state import State
from rules.qd import book, points
from rules.qd.contest import Contest, Hit, Side


@dataclass(frozen=True)
class Ability:
    name: str
    keys: tuple[str, ...] = ()  # choices that call on it without naming it
    merit_points: int = 0

    def pick_skill(self, contest: Contest, side: Side) -> None:
        """Swap the skill that `side` uses, before anything is counted."""

    def on_roll(self, contest: Contest, side: Side) -> None:
        """Add to any roll that the owner has a side in."""

    def on_hitting(self, hit: Hit) -> None: ...

    def on_being_hit(self, hit: Hit) -> None: ...

    def rescues_any_miss(self, contest: Contest) -> bool:
        return False

    def offers(self, contest: Contest) -> list[tuple[str, str, int]]:
        """Key, label and cost of what the owner may add to an action that worked."""
        return []

    def on_session(self, play: Play, owner: Character) -> None: ...

    def call(self, play: Play, owner: Character, choose: Choose) -> None:
        raise Refusal(f"{self.name} has nothing to switch on or pay for just now.")

    def charge(self, play: Play, owner: Character, choose: Choose, cost: int = 1) -> None:
        play.read_as(f"{owner.name} calls on {self.name}")
        points.require_funds(owner, cost, anyway=choose.anyway)
        points.pay(play, owner.who, self.name, cost)

    def take_boost(self, contest: Contest, side: Side) -> bool:
        """Use up what was paid for in advance, if anything was."""
        boosts = side.character.under(f"boost {self.name}")
        if not boosts or contest.attempt.chosen("save"):
            return False
        contest.used.append((side.who, boosts[0]))
        return True


@dataclass(frozen=True)
class Gift(Ability):
    """Athleticism, Natural Charisma and Vision differ only in their skill."""

    skill: str = ""

    def on_roll(self, contest: Contest, side: Side) -> None:
        if side.book_skill != self.skill:
            return
        if self.take_boost(contest, side):
            side.add_dice(self.name, Pool.of(2, 6))
        else:
            side.flats.append(Flat(self.name, 2))

    def call(self, play: Play, owner: Character, choose: Choose) -> None:
        self.charge(play, owner, choose)
        skill = book.in_campaign(play.state.house, self.skill)
        play.grant(owner.who, f"boost {self.name}", f"+2d6 on the next {skill} roll")


class Berserker(Ability):
    def _fighting(self, contest: Contest, side: Side) -> bool:
        kind, skill = contest.attempt.kind, side.book_skill
        bodily = (kind, skill) in {
            ("attack", "Melee"),
            ("maneuver", "Melee"),
            ("maneuver", "Athletics"),
        }
        return side.acting and bodily

    def on_roll(self, contest: Contest, side: Side) -> None:
        if not side.character.under("frenzy"):
            return
        if side.book_skill in ("Knowledge", "Charm", "Deceit"):
            side.flats.append(Flat("frenzy", -5))
        elif side.book_skill in ("Persuasion", "Willpower") or self._fighting(contest, side):
            side.flats.append(Flat("frenzy", 2))

    def rescues_any_miss(self, contest: Contest) -> bool:
        side = contest.roller
        return bool(side.character.under("frenzy")) and self._fighting(contest, side)

    def call(self, play: Play, owner: Character, choose: Choose) -> None:
        frenzy = owner.under("frenzy")
        if choose.choice and choose.choice.key == "calm":
            if not frenzy:
                raise Refusal(f"{owner.name} is not in a frenzy.")
            forbid("A frenzy ends only when the fight does.", anyway=choose.anyway)
            play.emit(EffectUsed(owner.who, frenzy[0], "is done with"))
        elif frenzy:
            raise Refusal(f"{owner.name} is already in a frenzy.")
        else:
            play.read_as(f"{owner.name} goes berserk")
            play.grant(owner.who, "frenzy", "in a frenzy until the fight ends")


class CenterOfAttention(Ability):
    def on_roll(self, contest: Contest, side: Side) -> None:
        if side.character.under("spotlight") or named(contest, side, self.name):
            side.add_dice(self.name, Pool.of(1, 6))

    def call(self, play: Play, owner: Character, choose: Choose) -> None:
        spotlight = owner.under("spotlight")
        leaving = choose.choice is not None and choose.choice.key == "offstage"
        play.read_as(f"{owner.name} is {'no longer ' * leaving}the center of attention")
        if leaving and spotlight:
            play.emit(EffectUsed(owner.who, spotlight[0], "is done with"))
        elif not leaving and not spotlight:
            play.grant(owner.who, "spotlight", "+d6 while the center of attention")


class DivineFavor(Ability):
    def on_roll(self, contest: Contest, side: Side) -> None:
        if any(favor.skill == side.skill for favor in side.character.under("favor")):
            side.add_dice(self.name, Pool.of(1, 6))

    def call(self, play: Play, owner: Character, choose: Choose) -> None:
        skill = choose.choice and choose.choice.skill
        if not skill:
            raise Refusal(f"Name the skill: “{owner.name} spends an AP on {self.name} for Melee”.")
        if any(favor.skill == skill for favor in owner.under("favor")):
            raise Refusal(f"{owner.name} already has {self.name} on {skill} for this scene.")
        self.charge(play, owner, choose)
        play.grant(owner.who, "favor", f"+d6 on {skill} for the scene", skill=skill)


class ExtraAwesome(Ability):
    def on_session(self, play: Play, owner: Character) -> None:
        points.earn(play, owner.who, self.name)


class FierceAttack(Ability):
    def on_hitting(self, hit: Hit) -> None:
        hit.steps += 1

    def offers(self, contest: Contest) -> list[tuple[str, str, int]]:
        attempt = contest.attempt
        if (
            attempt.kind != "attack"
            or attempt.chosen("fierce")
            or attempt.chosen("fierce_maneuver")
        ):
            return []
        return [("fierce", "+5 damage", 1), ("fierce_maneuver", "add a maneuver", 1)]


class JackOfAllTrades(Ability):
    def on_roll(self, contest: Contest, side: Side) -> None:
        if 1 <= side.level <= 3:
            side.flats.append(Flat(self.name, 2 if side.level == 1 else 1))


class ManeuverMaster(Ability):
    def on_roll(self, contest: Contest, side: Side) -> None:
        if side.acting and contest.attempt.kind == "maneuver":
            side.flats.append(Flat(self.name, 2))

    def offers(self, contest: Contest) -> list[tuple[str, str, int]]:
        fits = contest.attempt.kind == "maneuver" and contest.foe
        return (
            [("hurt", "deal d4 damage", 0)] if fits and not contest.attempt.chosen("hurt") else []
        )


class SimpleSoul(Ability):
    def _resists_magic(self, contest: Contest, side: Side) -> bool:
        if side.acting:
            return "against magic" in contest.attempt.manners
        return contest.doer.book_skill == "Occult"

    def pick_skill(self, contest: Contest, side: Side) -> None:
        willpower = book.in_campaign(contest.state.house, "Willpower")
        better = side.character.numbers.get(willpower or "", 0) > side.level
        if self._resists_magic(contest, side) and side.book_skill == "Occult" and better:
            side.skill, side.book_skill = willpower, "Willpower"

    def on_roll(self, contest: Contest, side: Side) -> None:
        if self._resists_magic(contest, side):
            side.flats.append(Flat(self.name, 5))


class Toughness(Ability):
    def on_being_hit(self, hit: Hit) -> None:
        hit.harmless = hit.dice == Pool.of(1, 2)
        hit.steps -= 1
        hit.luck = 0
        hit.can_crit = False


@dataclass(frozen=True)
class Homemade(Ability):
    own: OwnAbility = OwnAbility("")

    def on_roll(self, contest: Contest, side: Side) -> None:
        own = self.own
        if own.skills and side.skill not in own.skills:
            return
        hits = side.acting and contest.attempt.kind == "attack"
        if not (own.bonus or own.dice or hits):
            return
        if own.cost and not self.take_boost(contest, side):
            if not named(contest, side, self.name):
                return
            if side.character.pc:
                contest.costs.append((side.who, own.cost, self.name))
        if own.bonus:
            side.flats.append(Flat(self.name, own.bonus))
        if own.dice:
            side.add_dice(self.name, own.dice)
        if hits:
            contest.damage_steps += own.damage_steps

    def call(self, play: Play, owner: Character, choose: Choose) -> None:
        if not self.own.cost:
            raise Refusal(f"{self.name} costs nothing, and applies by itself.")
        self.charge(play, owner, choose, self.own.cost)
        play.grant(owner.who, f"boost {self.name}", f"{self.name} on the next roll that it fits")


# Hexes, Sleight of Hand and Sneak Attack open a kind of action, and are asked for by name there.
_BOOK = {
    ability.name: ability
    for ability in (
        Gift("Athleticism", skill="Athletics"),
        Berserker("Berserker", ("berserk", "calm")),
        CenterOfAttention("Center of Attention", ("spotlight", "offstage")),
        DivineFavor("Divine Favor", ("pray",)),
        ExtraAwesome("Extra Awesome"),
        FierceAttack("Fierce Attack"),
        Ability("Hexes"),
        JackOfAllTrades("Jack of All Trades"),
        ManeuverMaster("Maneuver Master"),
        Ability("Meritorious", merit_points=5),
        Gift("Natural Charisma", skill="Charm"),
        SimpleSoul("Simple Soul"),
        Ability("Sleight of Hand"),
        Ability("Sneak Attack"),
        Toughness("Toughness"),
        Gift("Vision", skill="Perception"),
    )
}


def find(state: State, name: str) -> Ability | None:
    own = state.house.abilities.get(name)
    return Homemade(name, own=own) if own else _BOOK.get(name)


def of(state: State, character: Character) -> list[Ability]:
    return [one for trait in character.all_of("ability") if (one := find(state, trait.name))]


def called_by(state: State, choice: Choice) -> Ability | None:
    if choice.key == "ability":
        return find(state, choice.words)
    return next((ability for ability in _BOOK.values() if choice.key in ability.keys), None)


def named(contest: Contest, side: Side, name: str) -> bool:
    return any(trait.name == name for trait in contest.attempt.invoked("ability", side.who))
