"""Who a name or pronoun means, here and now."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NoReturn

from grammar.cast import groups
from grammar.cast.names import Named
from grammar.cast.scope import Scope
from grammar.parsing.earley import Span
from grammar.parsing.tagged import Tagged
from grammar.reading import Hints, Question, Unclear
from rules.core.actions import Attempt
from rules.core.characters import Character, Who

Role = Literal["doer", "other", "friend", "sufferer", "anyone"]
MOST_OPTIONS = 9


def standing(one: Character) -> tuple[bool, bool, bool]:
    return not one.retired, one.present, not one.out


def _preferring(among: list[Character], test: Callable[[Character], bool]) -> list[Character]:
    return [one for one in among if test(one)] or among


class People:
    def __init__(self, scope: Scope, tagged: Tagged, hints: Hints, named: Iterable[Span]) -> None:
        """`named` are the names in the line, which its pronouns look to first."""
        self.scope, self.state, self.tagged, self.hints = scope, scope.state, tagged, hints
        self.guesses: list[str] = []
        spans = list(named)
        self._named = [span for span in spans if span.tag == "NAME"]
        self._personal = any(s.tag != "NAME" and s.value in ("i", "you") for s in spans)
        self.addressed: Who | None = None
        self.line_so_far: list[Who] = []
        self.players_only = False  # only PCs have points

    @property
    def last(self) -> Attempt | None:
        actions = (deed.action for deed in self.state.talk.deeds)
        return next((action for action in actions if isinstance(action, Attempt)), None)

    def guess(self, said: str, meant: object) -> None:
        if (note := f"{said} = {meant}") not in self.guesses:
            self.guesses.append(note)

    def all(self, spans: Iterable[Span], role: Role, besides: Sequence[Who] = ()) -> list[Who]:
        return list(dict.fromkeys(who for span in spans for who in self.of(span, role, besides)))

    def known(self, spans: Iterable[Span], role: Role, besides: Sequence[Who] = ()) -> list[Who]:
        """Those who are clear, with no question about the rest."""
        guesses, found = list(self.guesses), list[Who]()
        for span in spans:
            try:
                found += self.of(span, role, besides)
            except Unclear:
                continue
        self.guesses = guesses
        return found

    def of(self, span: Span, role: Role, besides: Sequence[Who] = ()) -> list[Who]:
        about, said = f"word {span.start}", self.tagged.text(span.start, span.end)
        if answered := self.hints.get(about):
            return [self.state.cast[key].who for key in answered.split()]
        if span.tag == "STRANGER":
            self.stranger(span.start, span.end)
        if span.tag == "NAME":
            found = self._by_name(span.value, role, besides)
            guessed = span.value.guess or span.value.other
        else:
            found = self._by_pronoun(span, role, besides)
            guessed = span.value not in ("i", "party") or not self.scope.me
        if many := groups.is_group(span):
            left_out = self._left_out(span)
            found = [one for one in found if one.who not in left_out]
        elif self.tagged.key(span.start - 1) in (
            "nearest",
            "closest",
            *["a", "an"] * self.scope.solo,
        ):
            found, guessed = found[:1], True  # there is no map, or no GM to care which
        elif len(found) > 1:
            self.ask(f"{'Which' if span.tag == 'NAME' else 'Who is'} “{said}”?", about, found)
        if not found:
            found, guessed = self.around(besides), True
            if len(found) != 1 or not besides:
                self.ask(f"Who is “{said}”?", about, found)
        if guessed and not many:
            self.guess(said, found[0].name)
        return [one.who for one in found]

    def _left_out(self, group: Span) -> list[Who]:
        if not any(
            word.key in ("else", "rest") for word in self.tagged.words[group.start : group.end]
        ):
            return self.all(groups.left_out(self.tagged, group), "anyone")
        named = self.known((span for span in self._named if span.end <= group.start), "anyone")
        deeds = self.state.talk.deeds
        return named or (list(deeds[0].action.people()) if deeds else [])

    def stranger(self, start: int, end: int) -> Who:
        """Someone who is not in the cast: a question, unless it has been answered."""
        if answered := self.state.cast.get(self.hints.get(f"word {start}", "")):
            return answered.who
        said = self.tagged.text(start, end)
        name = said.title() if said.islower() else said
        raise Unclear(Question(f"Who is {name}?", "person", f"word {start}", unknown=name))

    def ask(self, text: str, about: str, among: Iterable[Character]) -> NoReturn:
        ordered = sorted(among, key=lambda one: int(one.id))[:MOST_OPTIONS]
        raise Unclear(Question(text, "person", about, tuple((one.name, one.id) for one in ordered)))

    def around(self, besides: Sequence[Who] = ()) -> list[Character]:
        here = [one for one in self.scope.here if one.who not in besides]
        return _preferring(here, lambda one: not one.out)

    def hostile(self, one: Who, other: Who) -> bool:
        return self.state[one].ally != self.state[other].ally

    def _by_name(self, named: Named, role: Role, besides: Sequence[Who]) -> list[Character]:
        found = [self.state.cast[key] for key in named.ids]
        if named.other:
            newest = [self.state[who] for who in self._lately(0) if who.id in named.ids]
            found = _preferring(found, lambda one: role == "anyone" or not one.out)
            found = _preferring(found, lambda one: one not in newest[:1])
        found = _preferring(found, lambda one: one.who not in besides)
        if role == "anyone" and named.exact:
            return _preferring(found, lambda one: one.id in named.exact)
        depth = 2 if role == "anyone" else 3
        best = max(standing(one)[:depth] for one in found)
        found = [one for one in found if standing(one)[:depth] == best]
        return _preferring(found, lambda one: one.id in named.exact and not named.many)

    def _lately(self, before: int) -> list[Who]:
        earlier = [span for span in self._named if span.start < before]
        return [*self.known(earlier, "anyone"), *self.state.talk.mentioned]

    def _by_pronoun(self, span: Span, role: Role, besides: Sequence[Who]) -> list[Character]:
        match span.value:
            case "i" | "you":
                return self._speaker(besides, addressed=span.value == "you")
            case "we" | "party":
                party = [one for one in self.state.party() if one.present]
                return [one for one in party if not one.out or role != "doer"]
            case "foes":
                return [one for one in self.around() if not one.ally]
        return self._third_person(span, role, besides)

    def _third_person(self, span: Span, role: Role, besides: Sequence[Who]) -> list[Character]:
        if self._personal and self.scope.me:
            besides = [*besides, self.scope.me.who]
        lately = self._spoken_of(span, role, besides)
        if span.value == "both" and "you" in map(self.tagged.key, range(span.start, span.end)):
            party = [one for one in self.around(besides) if one.pc]
            named = [one for one in lately if one.pc]
            if len(party) > 1:
                return named[:2] if len(named) > 1 else party
        if self.players_only:
            lately = [one for one in lately if one.pc]
            besides = [*besides, *(one.who for one in self.scope.here if not one.pc)]
        match span.value:
            case "both":
                return self._both(lately, self._opponents(besides))
            case "either":
                return self._opponents(besides)
            case "that" | "other":
                return self._pointed_out(span.value, lately, self._opponents(besides))
        if meant := self._called(span.value, self._antecedents(span, role, lately, besides)):
            return self._still_up(meant) if role == "other" else [meant]
        return [one for one in self.around(besides) if one.pronoun in (span.value, None)]

    def _still_up(self, foe: Character) -> list[Character]:
        """When one of a band has fallen, "it" is another."""
        band = foe.name.rstrip("0123456789") if foe.out and foe.name[-1].isdigit() else None
        return [one for one in self.around() if band and one.name.startswith(band)] or [foe]

    def _spoken_of(self, span: Span, role: Role, besides: Sequence[Who]) -> list[Character]:
        state, mentioned = self.state, dict.fromkeys(self._lately(span.start))
        lately = [state[who] for who in mentioned if who.id in state.cast]
        # Someone just spoken of may not have acted in this scene yet.
        near = [one for one in lately[:1] if not (one.retired or one.out)]
        lately = [one for one in lately if one.who not in besides and (one.present or one in near)]
        if role == "friend" and besides:
            return _preferring(lately, lambda one: not self.hostile(one.who, besides[0]))
        return lately

    def _opponents(self, besides: Sequence[Who]) -> list[Character]:
        around = self.around(besides)
        return [one for one in around if not besides or self.hostile(one.who, besides[0])]

    def _both(self, lately: list[Character], foes: list[Character]) -> list[Character]:
        if len(lately) > 1 and lately[0].ally == lately[1].ally:
            return lately[:2]
        return _preferring(foes, lambda one: self.players_only or not one.ally)

    @staticmethod
    def _pointed_out(word: str, lately: list[Character], foes: list[Character]) -> list[Character]:
        """The enemy last spoken of is "that one", and another like it is "the other one"."""
        foes = _preferring(foes, lambda one: not one.ally)
        newest = next((one for one in lately if not one.ally), None)
        if word == "that":
            return [newest] if newest and not (newest.out and foes) else foes
        others = [one for one in foes if one != newest and not one.ally]
        series = newest.name.rpartition(" ")[0] if newest else ""
        return _preferring(others, lambda one: one.name.startswith(series)) or foes

    def _antecedents(
        self, span: Span, role: Role, lately: list[Character], besides: Sequence[Who]
    ) -> list[list[Character]]:
        """Where "he" or "she" looks, in order: this line, the last deed, the talk before."""
        earlier = {key for name in self._named if name.start < span.start for key in name.value.ids}
        in_line = [one for one in lately if one.id in earlier]
        recent = [one for one in lately if one.id not in earlier]
        if role == "other" and besides:
            in_line.sort(key=lambda one: not self.hostile(one.who, besides[0]))
            recent.sort(key=lambda one: not self.hostile(one.who, besides[0]))
        last = self.last
        newest = recent[:2] if last and last.target and self.state.talk.just_done else recent[:1]
        if role == "sufferer" and last and last.kind != "defend":
            newest.reverse()
        return [in_line, newest, recent]

    @staticmethod
    def _called(pronoun: str, tiers: list[list[Character]]) -> Character | None:
        """Someone with no pronoun yet may go by any, except that a PC is never "it"."""
        for tier in tiers:
            stated = [one for one in tier if one.pronoun == pronoun]
            unstated = [one for one in tier if one.pronoun is None]
            if fitting := stated or [one for one in unstated if not (pronoun == "it" and one.pc)]:
                return fitting[0]
        return None

    def _speaker(self, besides: Sequence[Who], *, addressed: bool) -> list[Character]:
        state = self.state
        labelled = any(word.key == ":" for word in self.tagged.words[:4])
        if self.addressed and (addressed or labelled):
            return [state[self.addressed]]
        up = state[state.stage.turns.whose] if state.stage.turns else None
        if self.scope.me and not (addressed and up and up.pc):
            return [self.scope.me]
        if up and up.pc:
            return [up]
        party = [one for one in state.party() if one.present and one.who not in besides]
        newest = [one for who in state.talk.mentioned[:2] for one in party if one.who == who]
        return newest[:1] if addressed and newest else party

    def implied_doer(self, besides: Sequence[Who] = (), verb: str = "rolls") -> Who:
        """With nobody named: whoever is up, or "I", or the only one who could be meant."""
        if answered := self.state.cast.get(self.hints.get("doer", "")):
            return answered.who
        if self.addressed and self.addressed not in besides:
            return self.addressed
        turns = self.state.stage.turns
        if turns and turns.whose not in besides:
            found = [self.state[turns.whose]]
        elif besides and self.state[besides[0]].ally:
            found = self.facing(besides[0])
        else:
            found = self._speaker(besides, addressed=True)
        if len(found) != 1:
            self.ask(f"Who {verb}?", "doer", found or self.around(besides))
        self.guess("who", found[0].name)
        return found[0].who

    def facing(self, who: Who) -> list[Character]:
        """The enemy that someone last traded blows with, or else all who could be meant."""
        for deed in self.state.talk.deeds:
            pair = deed.action.people()
            if who in pair and len(pair) == 2:
                other = self.state[pair[pair[0] == who]]
                if other.standing and self.hostile(who, other.who):
                    return [other]
        return [one for one in self.scope.here if one.standing and self.hostile(who, one.who)]

    def implied_target(self, actor: Who) -> Who:
        if answered := self.state.cast.get(self.hints.get("target", "")):
            return answered.who
        found = self.facing(actor)
        if len(found) != 1:
            self.ask(f"Whom is {actor} going for?", "target", found or self.around([actor]))
        self.guess("target", found[0].name)
        return found[0].who
