"""Which of a written game's moves a deed is. The two judges have only said that it is a deed."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from grammar.deeds.pointed import Pointed, Pointer
from grammar.games.likeness import Likeness
from grammar.line import Line
from grammar.model import gists, phrasings, ranking
from grammar.model.contenders import Contender
from grammar.model.labels import DEEDS, TALK
from grammar.reading import Question, Reading, Unclear
from grammar.talk import Talk
from grammar.text.lexicon import lexicon
from grammar.text.words import keys
from rules.core.actions import Action, Attempt, Correct, Odds
from rules.core.refusal import Refusal
from rules.core.vocabulary import Cue, read_data

SURE = {"bold": 0.35, "normal": 0.68, "careful": 0.85}
SURE_OF_A_STAT = 0.45
FEW_MOVES = 3  # so few leave many a deed with no move


@cache
def fitted() -> dict[str, float]:
    return read_data(dict[str, float], "grammar.games", "picking.toml")


def _rolls(reading: Reading) -> list[Attempt]:
    inner = (one.action if isinstance(one, Correct) else one for one in reading.actions)
    some = (one.attempts if isinstance(one, Odds) else [one] for one in inner)
    return [one for among in some for one in among if isinstance(one, Attempt)]


def _changed(reading: Reading, change: Callable[[Attempt], Attempt]) -> Reading:
    def anew(action: Action) -> Action:
        if isinstance(action, Correct) and isinstance(action.action, Attempt):
            return replace(action, action=change(action.action))
        if isinstance(action, Odds):
            return Odds(tuple(map(change, action.attempts)))
        return change(action) if isinstance(action, Attempt) else action

    return replace(reading, actions=list(map(anew, reading.actions)), guesses=[*reading.guesses])


def _is_open(roll: Attempt) -> bool:
    return not (roll.move or roll.skill)


def _score(evidence: dict[str, float], judge: str) -> float:
    return sum(fitted().get(f"{judge}.{name}", 0) * value for name, value in evidence.items())


class Picking:
    def __init__(self, line: Line, ruled: Reading, chosen: Reading) -> None:
        self.line, self.ruled, self.chosen = line, ruled, chosen
        self.cues = line.scope.wording.vocabulary.cues
        self.likeness = Likeness(line)
        self.judge = "both" if line.opinion else "grammar"

    def deed(self) -> Reading | None:
        """Who does it, to whom, and with what. A move need not be what the judges call a deed."""
        found = (self.chosen, *self.chosen.suggestions, self.ruled)
        if rolled := next((one for one in found if _rolls(one)), None):
            return replace(rolled, suggestions=[])
        line, opinion = self.line, self.line.opinion
        if not line.frame or (line.asking.asked and not (opinion and line.asking.opener != "open")):
            return None
        talk = Talk.of(line, line.frame)
        doers: list[Pointer] = [
            part.doers[0]
            for part in talk.parts
            if part.verb and part.doers and (part.live or opinion)
        ]
        if opinion:
            likeliest = sorted(opinion.first.actors, key=lambda at: -opinion.first.actors[at])
            doers[:0] = filter(None, (opinion.tokens[at].person for at in likeliest))
        for doer in doers:
            with suppress(Unclear, Refusal):
                if (reading := Pointed(talk, talk.parts, "body", doer, "nobody").reading()).actions:
                    return reading
        return None

    def as_(self, cue: Cue, reading: Reading) -> Reading:
        scope, use, stats = self.line.scope, cue.use, [name for name, _ in cue.stats]

        def filled(roll: Attempt) -> Attempt:
            own, theirs = self._adverbs(stats, roll)
            stat = self._stat(cue) if f"stat {roll.attribute}" not in roll.manners else None
            stat = own or stat
            stat = stat or use.attribute or roll.attribute
            roll = replace(roll, move=use.move, skill=use.skill, attribute=stat)
            roll = replace(roll, resist=roll.resist or theirs)
            return scope.system.complete(scope.state, roll, ()) or roll

        found = _changed(reading, filled)
        # Several verbs for one move are one roll.
        once = {
            (one.actor, one.target) if isinstance(one, Attempt) else id(one): one
            for one in found.actions
        }
        aimed = {one.actor for one in _rolls(found) if one.target}
        spare = [(who, None) for who in aimed]
        return replace(found, actions=[one for key, one in once.items() if key not in spare])

    def _adverbs(self, stats: Sequence[str], roll: Attempt) -> tuple[str | None, str | None]:
        """The stat that each side names as a manner, as "quickly" does Quick."""
        spelt = {re.sub("y$", "i", name.lower()) + "ly": name for name in stats}
        words = self.line.tagged.words
        if any(word.key in spelt for word in words):
            spelt |= {name.lower(): name for name in stats}
        said = {at: spelt[word.key] for at, word in enumerate(words) if word.key in spelt}
        first, second, *_ = (*said.values(), None, None)
        opener = self.line.people.known(self.line.tagged.spans("NAME")[:1], "doer")
        turned = roll.target is not None and opener == [roll.target]
        if turned and len(said) == 1 and any(w.among("defend") for w in words[: min(said) + 2]):
            return first, None
        return (second, first) if turned else (first, second if roll.target else None)

    def by_its_verb(self) -> Cue | None:
        """A move with a name of one word, which a PC is said to do: "Ash sojourns"."""
        talk = Talk.of(self.line, self.line.frame) if self.line.frame else None
        names = {name.lower(): cue for name, cue in self.cues.items() if cue.use.move}
        for part in talk.parts if talk and not self.line.asking.asked else ():
            doers = talk.people.known(part.doers, "doer") if talk else []
            if part.live and part.verb and any(self.line.scope.state[who].pc for who in doers):
                return next((names[stem] for stem in part.verb.lemmas if stem in names), None)
        return None

    def _stat(self, cue: Cue) -> str | None:
        """By how the deed is done, if that is plain. Otherwise the system takes their best."""
        if len(cue.stats) < 2:
            return next((name for name, _ in cue.stats), None)
        if len(worded := [name for name, when in cue.stats if self.likeness.echoes(when)]) == 1:
            return worded[0]
        odds = {
            name: math.exp(_score(self.likeness.of(name, when), self.judge))
            for name, when in cue.stats
        }
        best = max(odds, key=odds.__getitem__)
        sure = odds[best] / sum(odds.values()) >= max(SURE_OF_A_STAT, 1.2 / len(odds))
        return best if sure or not cue.use.move else None

    def contenders(self, deed: Reading) -> list[Contender]:
        named = {roll.move for roll in _rolls(self.ruled)}
        found = [Contender(gists.NOTHING, Reading(), evidence=self._for_talk())]
        for name, cue in self.cues.items():
            evidence = self.likeness.of(name, cue.when, cue.examples)
            evidence |= {"at all": 1, "it is named": name in named}
            evidence["one of a few"] = len(self.cues) <= FEW_MOVES
            found.append(Contender(frozenset([gists.Point(f"|{name}")]), deed, evidence=evidence))
        for one in found:
            one.evidence = {f"{self.judge}.{name}": float(n) for name, n in one.evidence.items()}
        return found

    def _for_talk(self) -> dict[str, float]:
        opinion, frame = self.line.opinion, self.line.frame
        parts = Talk.of(self.line, frame).parts if frame else []
        doing = [part for part in parts if part.verb and part.doers]
        evidence: dict[str, float] = {
            "the rules roll": bool(_rolls(self.ruled)),
            "it is called for": any("called" in one.manners for one in _rolls(self.ruled)),
            "nothing is being done": not any(part.live for part in doing),
            "something is not done": any(not part.live for part in doing),
            "speech": any(word.kind == "quote" for word in self.line.tagged.words),
        }
        if opinion:
            evidence["no move fits"] = opinion.no_move
            evidence["the judges roll"] = bool(_rolls(self.chosen))
            evidence["the chance of talk"] = math.log(opinion.first.of(TALK) + 1e-4)
            evidence["the chance of a deed"] = math.log(opinion.first.of(DEEDS) + 1e-4)
        return {f"talk.{name}": value for name, value in {"at all": 1, **evidence}.items()}

    def ranked(self, deed: Reading) -> list[Contender]:
        found = ranking.ranked(self.contenders(deed), fitted())
        for one in found:
            if one.gist:
                one.reading = self.as_(self.cues[next(iter(one.gist)).what[1:]], deed)
                one.gist = gists.gist(one.reading)
        return found


def _apart(line: Line, deed: Reading) -> Reading | None:
    """Two people who each do something are each read by their own words."""
    actors = {roll.actor for roll in _rolls(deed)}
    talk = Talk.of(line, line.frame) if line.frame and len(actors) > 1 else None
    firsts = (
        {
            frozenset(talk.people.known(p.doers, "doer")): p.clause.start
            for p in reversed(talk.parts)
        }
        if talk
        else {}
    )
    starts = sorted(start for doers, start in firsts.items() if doers & actors)
    if len(starts) < 2:
        return None
    texts = map(line.tagged.text, starts, [*starts[1:], len(line.tagged.words)])
    readings = [line.read(text, line.scope, model=line.model) for text in texts]
    best = [one if _rolls(one) else next(iter(one.suggestions), one) for one in readings]
    joined = Reading([roll for one in best for roll in _rolls(one)])
    return (
        joined
        if all(map(_rolls, readings))
        else Reading(suggestions=[joined] * bool(joined.actions))
    )


def _about_a_thread(line: Line, roll: Attempt) -> Attempt:
    said = {
        word.key
        for word in line.tagged.words
        if len(word.key) > 3 and not lexicon().is_a(word, "small", "preposition")
    } - set(keys(roll.move or ""))
    shared = {
        one.name: len(said & set(keys(one.name)))
        for one in line.scope.state.story.threads
        if one.open and one.rank
    }
    best = max(shared, key=shared.__getitem__, default="")
    return replace(roll, thread=best) if best and shared[best] and not roll.thread else roll


def _picked(line: Line, ruled: Reading, chosen: Reading) -> Reading:
    picking, rolls = Picking(line, ruled, chosen), _rolls(chosen)
    if rolls and not any(map(_is_open, rolls)):
        cue = picking.cues.get(rolls[0].move or rolls[0].skill or "")
        alike = len({(one.move, one.skill) for one in rolls}) == 1 and not chosen.repeats
        fresh = alike and not any(isinstance(one, Correct) for one in chosen.actions)
        return picking.as_(cue, chosen) if cue and cue.stats[1:] and fresh else chosen
    if (chosen.actions and not rolls) or chosen.held or not (deed := picking.deed()):
        return replace(chosen, suggestions=[one for one in chosen.suggestions if not _rolls(one)])
    if len({roll.actor for roll in _rolls(deed)}) == 1 and (cue := picking.by_its_verb()):
        return picking.as_(cue, deed)
    stated = bool(rolls) and all(roll.attribute for roll in rolls)
    if stated and not picking.likeness.words - set(keys(rolls[0].attribute or "")) - {"roll"}:
        return chosen
    if apart := _apart(line, deed):
        return apart
    found = picking.ranked(deed)
    if remembered := phrasings.recalled(line, found):
        return remembered
    moves = [one for one in found if one.gist]
    if line.forced or isinstance(deed.actions[0], Odds):
        return moves[0].reading
    verdict = ranking.verdict(found, SURE[line.scope.system.setting(line.scope.state, "reading")])
    if verdict.actions or stated:
        return verdict if verdict.actions else chosen
    if any("called" in roll.manners for roll in rolls) and not verdict.suggestions:
        return Reading(question=Question(f"What does {rolls[0].actor} roll?", "skill", "skill"))
    others = [one for one in chosen.suggestions if not _rolls(one)]
    offered = [*verdict.suggestions, *others] or [one.reading for one in moves if rolls]
    return replace(verdict, aside=chosen.aside, suggestions=offered[: ranking.MOST_SUGGESTED])


def settled(line: Line, ruled: Reading, chosen: Reading) -> Reading:
    if not line.scope.wording.vocabulary.cues or chosen.question or chosen.refusal:
        return chosen
    found = _picked(line, ruled, chosen)

    def finished(reading: Reading) -> Reading:
        reading = _changed(reading, lambda roll: _about_a_thread(line, roll))
        echoed: Sequence[Action] = reading.actions
        if line.frame and len(echoed) == 1:
            echoed = [Talk.of(line, line.frame).echo(echoed[0])]
        return replace(reading, actions=list(echoed))

    return replace(finished(found), suggestions=list(map(finished, found.suggestions)))
