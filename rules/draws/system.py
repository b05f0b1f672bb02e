"""The draws as the rest of the product sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from types import MappingProxyType

from rules.core.actions import Action, Adjust, Attempt, Choice, Choose
from rules.core.characters import Character, Track, Trait, Who
from rules.core.dice import Dice, Wanted
from rules.core.edits import Change
from rules.core.events import Flat
from rules.core.house import Setting
from rules.core.odds import Chances
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import forbid
from rules.core.roles import GuideStep, Topic
from rules.core.sheet_events import TrackMoved
from rules.core.state import House, Offer, State
from rules.core.system import System
from rules.core.telling import Told, listed, signed
from rules.core.vocabulary import Option, Parsed, Use, Vocabulary, read_data
from rules.draws import book, building, drawing, health
from rules.draws.book import ATTRIBUTES, BOOK, HEALTH, RESISTANCES, SKILLS, WILLPOWER

_WORDS = read_data(Vocabulary, "rules.draws", "words.toml")
_ATTACKS = ("attack", "melee", "ranged", "ranged.throw")


def _meanings() -> dict[str, Use]:
    found = {}
    for name, meanings in BOOK.pairs.items():
        attribute, skill = book.pair(name)
        for meaning in meanings.split():
            kind = "attack" if meaning in _ATTACKS else "draw"
            found[meaning] = Use(
                skill, kind, "draw", name if name in BOOK.named else None, attribute
            )
    return found


class Draws(System):
    name = "draws"
    title = "Ask Again Later"
    credit = "The attribute and skill draws of the LARP Ask Again Later (askagainlater.com)"
    genre = "horror"
    purse = WILLPOWER
    growing = (WILLPOWER,)
    fragment = files("rules.draws").joinpath("fragment.lark").read_text("utf-8")
    own_numbers = (book.LETHAL,)
    own_settings = MappingProxyType(
        {"ones fail": Setting("on", "A first card of 1 fails whatever the pool", ("on", "off"))}
    )

    def skills(self, house: House) -> dict[str, str]:
        return {name: name for name in (*ATTRIBUTES, *SKILLS)}

    def own_words(self, house: House) -> Vocabulary:
        verbs = "use~/invoke~/activate~/follow~/uphold~/honor~/honour~ his/her/their/my/the?"
        own = {
            f"own {number}": Option(
                (f"{verbs} {name.lower()}",), unprompted=True, key="own", number=number
            )
            for number, (name, one) in enumerate(house.abilities.items())
            if not one.bonus
        }
        return replace(
            _WORDS,
            skills={name: _WORDS.skills.get(name, ()) for name in self.skills(house)},
            meanings=_meanings(),
            options=_WORDS.options | own,
            catalogue={name: one.kind for name, one in house.abilities.items()},
            settings=tuple(self.settings),
        )

    def understand(self, state: State, parsed: Parsed) -> Action | None:
        who, named = parsed.one("WHO"), parsed.one("TRAIT")
        selves = [one.name for one in state[who].all_of("true self")]
        if not (named in selves or parsed.one("TRUE_SELF")):
            return None
        own = next((name for name in selves if name in state.house.abilities), "")
        return Choose(who, Choice("own", words=own) if own else Choice("true_self"))

    def complete(self, state: State, attempt: Attempt, named: Sequence[str]) -> Attempt | None:
        implied = [name for name in (attempt.attribute, attempt.skill) if name] or list(
            book.pair(attempt.move) if attempt.move else ()
        )
        attributes = [name for name in named if name in ATTRIBUTES]
        skills = [name for name in named if name in SKILLS]
        if len(attributes) > 1 and not skills:
            pair = attributes[:2]
        elif skills:
            usual = (
                implied[0]
                if implied[1:] == skills[:1] or attempt.move == "Perception"
                else SKILLS[skills[0]]
            )
            pair = [next(iter(attributes), usual), skills[0]]
        elif attributes:
            pair = (
                implied
                if attributes[0] in implied
                else ["Resolve", "Stamina"]
                if implied[:1] == ["Resolve"] and attributes == ["Stamina"]
                else [attributes[0], *implied[1:]]
            )
        else:
            pair = [SKILLS[implied[0]], implied[0]] if implied and implied[0] in SKILLS else implied
        if not pair:
            return None
        skill = pair[1] if len(pair) > 1 else None
        blow = attempt.target and (
            (pair in (["Strength", "Fight"], ["Dexterity", "Guns"]) and attempt.kind == "attack")
            or (not named and attempt.kind == "attack")
        )
        kind = (
            "attack"
            if blow or (attempt.kind == "attack" and pair[0] in BOOK.attributes["Physical"])
            else "draw"
        )
        return replace(attempt, kind=kind, attribute=pair[0], skill=skill, difficulty=None)

    def reading(self, state: State, action: Action) -> Json:
        if not isinstance(action, Attempt):
            return action.reading()
        fields = {"actor": action.actor.name, "target": action.target and action.target.name}
        return {
            "kind": "draw",
            **fields,
            "attribute": action.attribute,
            "skill": action.skill,
            "modifier": action.modifier or None,
        }

    def attempt(self, play: Play, attempt: Attempt) -> None:
        drawing.resolve(play, attempt, ones_fail=self.setting(play.state, "ones fail") == "on")

    def is_rolled(self, state: State, attempt: Attempt) -> bool:
        """Everyone draws for themselves in this game, NPCs too."""
        return True

    def echo(self, state: State, attempt: Attempt, earlier: Attempt) -> Attempt | None:
        """In "Dobbs resists with Composure" the draw just made becomes a resisted one."""
        offered = [one.choice for one in state.stage.offers if one.choice.key == "resist"]
        if not offered or attempt.actor != earlier.target or attempt.attribute not in RESISTANCES:
            return None
        pair = (attempt.attribute, attempt.skill)
        return earlier.choosing(
            offered[0] if offered[0].skill in pair else Choice("resist", skill=pair[0])
        )

    def adjust(self, play: Play, adjust: Adjust) -> None:
        health.adjust(play, adjust)

    def offer_for(self, state: State, choose: Choose) -> Offer | None:
        if choose.spend > 1 and not choose.choice:
            forbid("Only one Willpower can be spent on an action.", anyway=choose.anyway)
        named = choose.words in RESISTANCES and not choose.choice
        resisting = named or (choose.choice and choose.choice.key == "resisting")
        return super().offer_for(
            state, replace(choose, choice=Choice("defense")) if resisting else choose
        )

    def choose(self, play: Play, choose: Choose) -> None:
        who, choice, own = choose.actor, choose.choice or Choice(""), play.state.house.abilities
        most = play[who].tracks[WILLPOWER].most
        if choice.key in ("own", "ability"):
            ability = (
                own[choice.words] if choice.words in own else list(own.values())[choice.number or 0]
            )
            if ability.kind == "advantage" and not play[who].trait(ability.kind, ability.name):
                forbid(f"{who} does not have {ability.name}.", anyway=choose.anyway)
            play.read_as(f"{who}: {ability.name}")
            drawing.spend(play, who, ability.name, ability.cost, anyway=choose.anyway)
            if restores := ability.restores or {"norm": 1, "true self": most}.get(ability.kind, 0):
                play.emit(TrackMoved(who, WILLPOWER, restores, reason=ability.name))
        elif choice.key in ("sleep", "norm", "true_self"):
            play.emit(
                TrackMoved(
                    who,
                    WILLPOWER,
                    1 if choice.key == "norm" else most,
                    reason=choice.key.replace("_", " "),
                )
            )
        elif choose.spend:
            traits = {"defense": "Defense", "resisting": choice.skill or book.ANY_RESISTANCE}
            self._steel(play, choose, traits.get(choice.key, choose.words))
        else:
            super().choose(play, choose)

    def _steel(self, play: Play, choose: Choose, trait: str) -> None:
        who, resisting = choose.actor, trait in (*RESISTANCES, "Defense", book.ANY_RESISTANCE)
        last = play.state.talk.deeds[0].action if play.state.talk.just_done else None
        boosted = (
            isinstance(last, Attempt)
            and last.actor == who
            and last.chosen("willpower")
            and not resisting
        )
        if boosted or any(
            e.skill == (trait if resisting else None)
            for e in play[who].effects
            if e.kind in ("steeled", "effort")
        ):
            forbid("Only one Willpower can be spent on an action.", anyway=choose.anyway)
        drawing.spend(play, who, "", choose.spend, anyway=choose.anyway)
        if resisting:
            until = who if trait == "Defense" else None
            play.grant(
                who,
                "steeled",
                f"+2 {trait} " + ("for a turn" if until else "in resisting"),
                skill=trait,
                until_turn_of=until,
            )
        else:
            play.grant(who, "effort", "+3 on the next draw")

    def initiative(self, play: Play, who: Who) -> int:
        flat = Flat("Initiative", book.derived(play.state, play[who], "Initiative"))
        return self.roll_initiative(play, who, [Wanted("card", drawing.CARD)], flat)

    def help_up(self, play: Play, who: Who) -> None:
        if not play[who].tracks[HEALTH].left:
            play.emit(health.Wounded(who, HEALTH, 1))

    def npc_sheet(self, state: State, strength: str | None, dice: Dice) -> Sequence[Change]:
        return building.npc_sheet(strength or "moderate", dice)

    def npc_turn(self, state: State, npc: Character, target: Character, dice: Dice) -> Attempt:
        attribute, skill = max(
            ("Strength", "Fight"), ("Dexterity", "Guns"), key=lambda pair: book.dots(npc, pair[1])
        )
        return Attempt("attack", npc.who, target.who, skill, attribute=attribute)

    def sizes(self, state: State, character: Character) -> Mapping[str, Track | None]:
        return building.sizes(state, character)

    def spell_out(self, character: Character, change: Change) -> Sequence[Change]:
        return building.template(change.name) if change.op == "template" else [change]

    def admit_trait(self, state: State, trait: Trait) -> Trait:
        own = state.house.abilities.get(trait.name)
        return replace(trait, kind=own.kind) if own else trait

    def review(self, play: Play, old: Character | None, new: Character, *, anyway: bool) -> None:
        for remark in building.remarks(new) if new.pc else ():
            if not old or remark not in building.remarks(old):
                play.remark(remark)

    def guide(self, state: State, character: Character) -> Sequence[GuideStep]:
        return building.guide(character)

    def sheet(self, state: State, character: Character) -> tuple[Json, list[Told]]:
        derived = {name: book.derived(state, character, name) for name in _WORDS.numbers}
        bruising, lethal = health.boxes(character)
        fields: Json = {name.lower(): value for name, value in derived.items()} | {
            "bruising": bruising,
            "lethal": lethal,
        }
        for name, track in character.tracks.items():
            fields |= {f"{name}_left": track.left, f"{name}_max": track.most}
        fields["attributes"] = {name: book.dots(character, name) for name in ATTRIBUTES}
        fields["skills"] = {name: dots for name in SKILLS if (dots := book.dots(character, name))}
        rows = {
            "Tracks": self.tracks(character),
            "Derived": ", ".join(f"{name} {n}" for name, n in derived.items()),
        }
        rows |= {
            group: ", ".join(f"{name} {book.dots(character, name)}" for name in names)
            for group, names in BOOK.attributes.items()
        }
        rows["Skills"] = ", ".join(f"{name} {dots}" for name, dots in fields["skills"].items())
        rows |= {
            kind.title(): "; ".join(map(str, character.all_of(kind))) for kind in _WORDS.trait_kinds
        }
        return fields, self.rows(rows)

    def tracks(self, character: Character) -> str:
        track, will, (bruising, lethal) = (
            character.tracks[HEALTH],
            character.tracks[WILLPOWER],
            health.boxes(character),
        )
        hurt = f" ({bruising} Bruising, {lethal} Lethal)" if bruising or lethal else ""
        hurt += (
            f", {state}"
            if not track.left and (state := health.condition(bruising, lethal, track.most))
            else ""
        )
        added = (f", {name} {one}" for name, one in character.tracks.items() if one.least == 0)
        return f"health {track}{hurt}, willpower {will.left}/{will.most}{''.join(added)}"

    def rating(self, character: Character, name: str) -> int:
        return book.dots(character, name)

    def summary(self, state: State, character: Character) -> str:
        rated = ", ".join(
            f"{name} {n}" for name, n in character.numbers.items() if name in (*ATTRIBUTES, *SKILLS)
        )
        return " · ".join(filter(None, [rated, self.tracks(character)]))

    def odds(self, state: State, attempt: Attempt) -> list[Chances]:
        return drawing.odds(state, attempt, ones_fail=self.setting(state, "ones fail") == "on")

    def preview(self, state: State, attempt: Attempt) -> str:
        return drawing.reading(state, attempt)

    def topics(self, state: State) -> list[Topic]:
        found = [Topic(name, (f"Draw {pair}.",)) for name, pair in BOOK.named.items()]
        for name in SKILLS:
            pairs = listed((pair for pair in BOOK.pairs if pair.endswith(f"+ {name}")), "or")
            kind = "A Special Training: −3" if name in BOOK.trainings else "A Skill: −1"
            found.append(Topic(name, (f"{kind} with no dots. It is usually {pairs}.",)))
        for name, one in state.house.abilities.items():
            facts = {
                f"{signed(one.bonus)} to {listed(one.skills) or 'a draw'}": one.bonus,
                f"costs {one.cost} Willpower": one.cost,
                f"restores {one.restores} Willpower": one.restores,
            }
            found.append(
                Topic(
                    name,
                    (),
                    house=f"{one.kind.title()}: {listed(text for text, n in facts.items() if n)}",
                )
            )
        return [*BOOK.topics, *found]


SYSTEM = Draws()
