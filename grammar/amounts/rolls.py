"""Lines that roll bare dice, save them under a name, roll them again or ask their odds."""

import re
from dataclasses import replace

from grammar.amounts import dice
from grammar.amounts.dice import Sum, Unreadable
from grammar.cast.people import People
from grammar.parsing.earley import Span
from grammar.parsing.tagged import Tagged
from grammar.reading import Reading
from grammar.text import english
from rules.core.actions import BareDice, DiceOdds
from rules.core.characters import Who
from rules.core.edits import HouseRule
from rules.core.notation import Operator, Piece
from rules.core.refusal import Refusal

_SAME_WIDTH = str.maketrans("−–×✕÷＋", "--**/+")
_DIE = re.compile(r"(?i)(?<![^\W\dx])d(?:\d|%|f(?![a-z]{3})|\()")
_NUMBER_WORD = re.compile(
    r"(?i)\b(?:{0})\b(?=\s+(?:d[\d%f]|times\b|highest|lowest))"
    r"|(?:(?<=est )|(?<=top )|(?<=keep )|(?<=plus )|(?<=minus ))(?:{0})\b".format(
        "|".join(english.NUMBERS)
    )
)
_AGAIN = re.compile(
    r"(?i)(?:(?:re-?roll|roll|same|do)(?: (?:that|it|those|them|the dice))?(?: again)|again"
    r"|re-?roll(?: (?:that|it|those|them|the dice))?|once more|one more time|same)(?: please)?[.!]*"
)
_SAVING = re.compile(
    r"(?i)(?:(?:call|name) (?:that|this|it)(?: roll)?|(?:save|remember|store) (?:(?:that|this|it)"
    r"(?: roll)?|(?P<dice>.*?\d.*?)) as) [\"“']?(?P<name>[^\W\d][\w' -]{0,40}?)[\"”']?[.!]?"
)
_ODDS = re.compile(
    r"(?i)(?:(?:what(?:'s| is| are)|show(?: me)?) (?:the|my) )?(?:odds|chances?|probability"
    r"|distribution|average)(?: (?:of|on|for|that|to))?:? (?:(?:rolling|getting|roll|get) )?"
    r"(?:(?P<bound>at least |at most |exactly |over |under |more than |less than )?(?:an? )?"
    r"(?P<goal>\d{1,9})(?P<beyond>\+| or (?:more|higher|better|less|lower))?"
    r"(?: success(?:es)?| hits?)? (?:on|with|from) )?(?:an? )?"
)
_BOUNDS = {"at most": "<=", "exactly": "=", "over": ">", "more than": ">", "under": "<"}
_BOUNDS |= {"less than": "<", "or less": "<=", "or lower": "<=", "at least": ">="}
_FEW_WORDS = 3  # more than this after dice that nobody asked to roll, and the line is story


def read(tagged: Tagged, people: People) -> Reading | None:
    line, last = tagged.line, people.state.talk.bare_dice
    opening = _opening(tagged)
    said = tagged.rest(opening).lstrip(", ")
    if last and (_AGAIN.fullmatch(line) or _AGAIN.fullmatch(said)):
        return Reading(list(last), repeats=True)
    if (saving := _SAVING.fullmatch(said)) and (written := saving["dice"] or _written(last)):
        return _saved(saving["name"], written, tagged, people)
    if (forgotten := said.lower().removeprefix("forget ")) != said.lower() and (
        forgotten in people.state.house.rolls
    ):
        return Reading([HouseRule("forget", forgotten)])
    if asked := _ODDS.match(said):
        return _odds(asked, said[asked.end() :], _Rolls(tagged, people))
    return _Rolls(tagged, people).read(opening)


def refuse_unread(tagged: Tagged, people: People) -> None:
    """A call for dice that nothing else could read is not left to pass as narration."""
    _Rolls(tagged, people).read(_opening(tagged), strictly=True)


def _opening(tagged: Tagged) -> int:
    """Where the line begins, after any "ok," or "so"."""
    idle = (
        tagged.has(at, "FILLER", "JOINT") and not tagged.has(at, "THROW") and tagged.key(at) != "("
        for at in range(len(tagged.words))
    )
    return next((at for at, skipped in enumerate(idle) if not skipped), 0)


def _written(rolls: tuple[BareDice, ...]) -> str:
    return ", ".join(roll.written for roll in rolls)


def _saved(name: str, written: str, tagged: Tagged, people: People) -> Reading | None:
    name, saved, rolls = name.lower(), people.state.house.rolls, _Rolls(tagged, people)
    if not rolls.opens(written):
        return None
    if name in map(str.lower, people.scope.wording.vocabulary.skills):
        raise Refusal(f"“roll {name}” rolls that skill. Give the dice another name.")
    rolls.of(written)
    # Spelt out, so that no saved roll can ever contain itself.
    for old in sorted(saved, key=len, reverse=True):
        whole = saved[old] if written.lower() == old else f"({saved[old]})"
        written = (
            re.sub(rf"(?i)(?<![\w\[]){re.escape(old)}\b(?!\])", whole.replace("\\", ""), written)
            if rolls.used(old)
            else written
        )
    return Reading([HouseRule("roll", name, written)])


def _odds(asked: re.Match[str], text: str, rolls: "_Rolls") -> Reading | None:
    if not rolls.opens(text):
        return None
    found = rolls.of(text)
    if asked["goal"]:
        bound = (asked["bound"] or asked["beyond"] or "exactly").strip().lower()
        goal, needs = (Piece("n", int(asked["goal"])),), _BOUNDS.get(bound, ">=")
        purpose = f"for {Operator('cs', needs, goal[0].count).faces_in_words()}"
        found = [replace(one, against=goal, needs=needs, purpose=purpose) for one in found]
    return Reading([DiceOdds(tuple(found))])


class _Rolls:
    def __init__(self, tagged: Tagged, people: People) -> None:
        self.tagged, self.people, self.state = tagged, people, people.state
        self.who: Who | None = None
        self._used: set[str] = set()
        stats = [*people.scope.wording.vocabulary.skills, *people.scope.wording.vocabulary.numbers]
        self._stats = {name.lower(): name for name in stats}

    def used(self, saved: str) -> bool:
        return saved in self._used

    def read(self, at: int, *, strictly: bool = False) -> Reading | None:
        tagged = self.tagged
        roller = (
            tagged.cells[at].get("NAME") or tagged.cells[at].get("PRONOUN")
            if tagged.words[at:]
            else None
        )
        after = roller.end + (tagged.key(roller.end) in ",:") if roller else at
        call = tagged.cells[after].get("THROW") if tagged.words[after:] else None
        start = call.end if call else after + (tagged.key(after) == "rolls")
        called = start > after
        text = tagged.rest(start if called else at).lstrip(":, ")
        if called:
            text = re.sub(r"(?i)^(?:(?:me|us) )?(?:an? |the |another )?", "", text)
        if strictly:
            if called and _DIE.search(text):
                self.of(text)
                raise Refusal("That mixes bare dice with a deed. Roll the dice on their own line.")
            return None
        if not self.opens(text, called=called) or self._deals_damage(start):
            return None
        if not called:
            return self._unasked(text)
        return self._rolled_by(roller, text, start) if roller else Reading(list(self.of(text)))

    def _rolled_by(self, roller: Span, text: str, start: int) -> Reading | None:
        if roller.tag == "PRONOUN" and not self.people.known([roller], "doer"):
            return Reading(list(self.of(text)))
        self.who = self.people.all([roller], "doer")[0]
        try:
            rolls = self.of(text)
        except Refusal:
            if self.tagged.spans("SKILL", "MOVE", "KIND", "TRAIT", "VERB")[1:]:
                return None  # "Ada rolls a d20 to hit Bo, with +2": it may be a deed
            raise
        return None if self._names_a_deed(rolls, start) else Reading(list(rolls))

    def opens(self, text: str, *, called: bool = True) -> bool:
        """Whether it begins as dice do."""
        words = self._plain(text).lower()
        if called and any(
            re.match(rf"(?:\d+\s*[x#]\s*)?{re.escape(name)}\b", text.lower())
            for name in self.state.house.rolls
        ):
            return True
        first = _DIE.search(words)
        before = re.sub(r"\btimes\b|x", "", words[: first.start()]) if first else "?"
        names = re.findall(r"[^\W\d]+", before)
        stated = all(name.replace("_", " ") in self._stats for name in names)
        return bool(first) and (not names or (stated and bool(re.search(r"[-+(]", before))))

    def _deals_damage(self, start: int) -> bool:
        """As in "roll 2d6 damage to Lucy"."""
        units, names = self.tagged.spans("UNIT"), self.tagged.spans("NAME")
        end = next((s.end for s in self.tagged.spans("DICE") if s.start >= start), start)
        return any(end <= s.start < end + 5 for s in units) and any(s.start > end for s in names)

    def _names_a_deed(self, rolls: list[BareDice], start: int) -> bool:
        """As in "Ada rolls a d20 for Melee", which is the game's own roll."""
        labels = " ".join(roll.purpose for roll in rolls)
        spans = self.tagged.spans("SKILL", "MOVE", "KIND", "NAME", "TRAIT")
        return any(self.tagged.text(s.start, s.end) in labels for s in spans if s.start >= start)

    def _unasked(self, text: str) -> Reading | None:
        prose = re.findall(r"(?<!\S)[^\W\d]{2,}(?!\S)", text)
        try:
            rolls = self.of(text)
        except Refusal:
            if prose:
                return None
            raise
        tail = rolls[-1].purpose.split()
        told = len(tail) > _FEW_WORDS and tail[0] not in ("for", "to", "on", "against", "-", "—")
        return None if told else Reading(list(rolls))

    def _plain(self, text: str) -> str:
        """As the grammar takes it, with every character in its place."""
        text = _NUMBER_WORD.sub(
            lambda word: str(english.NUMBERS[word[0].lower()]).zfill(len(word[0])),
            text.translate(_SAME_WIDTH),
        )
        names = [name for name in (*self._stats, *self.state.house.rolls) if " " in name]
        for name in names:
            text = re.sub(rf"(?i)\b{re.escape(name)}\b", lambda s: s[0].replace(" ", "_"), text)
        known = {*self._stats, *self.state.house.rolls}
        # A dash before a phrase is no minus sign: "roll 1d6 - how many rats".
        return re.sub(
            r"(?<= )-(?= ([^\W\d]{2,}) [^\W\d])",
            lambda dash: "-" if dash[1].lower().replace("_", " ") in known else "—",
            text,
        )

    def of(self, text: str) -> list[BareDice]:
        text = re.sub(r"(?i)(?:,? (?:please|pls|plz))?[.?\s]*$", "", text)
        if whole := self.state.house.rolls.get(text.lower()):
            self._used.add(text.lower())
            rolls = self._parsed(whole, saved=False)
            return [replace(rolls[0], purpose=f"{rolls[0].purpose} ({text})".strip()), *rolls[1:]]
        return self._parsed(text)

    def _parsed(self, text: str, *, saved: bool = True) -> list[BareDice]:
        try:
            rolls = dice.parse(self._plain(text), lambda name: self._named(name, saved=saved))
        except Unreadable as error:
            before, rest = text[: error.place][-30:], text[error.place :][:30]
            where = f"from “{rest}”" if rest else "to its end"
            raise Refusal(
                f"Nothing was rolled: “{before}▸{rest}” cannot be read {where}. "
                + (error.why or "“help dice” shows the notation.")
            ) from None
        return [self._action(roll, text[roll.start : roll.end]) for roll in rolls]

    def _action(self, roll: dice.Roll, written: str) -> BareDice:
        """Words at the very end say what the roll is for, and label no term."""
        pieces, purpose = list(roll.pieces), ""
        labelled = [at for at, piece in enumerate(pieces) if piece.label]
        if len(labelled) == 1 and (label := pieces[labelled[0]].label) and not self._is_stat(label):
            tail = re.search(r"\s*".join(map(re.escape, label.split())) + "$", written)
            if tail and tail.start():
                written, purpose = written[: tail.start()].strip(), tail[0].lstrip(":,;#—- ")
                pieces[labelled[0]] = replace(pieces[labelled[0]], label="")
        return BareDice(
            tuple(pieces), written, purpose, self.who, roll.times, roll.against, roll.needs
        )

    def _is_stat(self, label: str) -> bool:
        return any(label.startswith(name) for name in self._stats.values())

    def _named(self, typed: str, *, saved: bool) -> Sum | None:
        name = typed.lower().replace("_", " ")
        if saved and (written := self.state.house.rolls.get(name)):
            self._used.add(name)
            first, *others = self._parsed(written, saved=False)
            return None if others or first.times > 1 or first.against else first.pieces
        spans = self.tagged.spans("SHORT")
        short = (s.value for s in spans if self.tagged.text(s.start, s.end).lower() == name)
        if not (stat := self._stats.get(name) or self._stats.get(next(short, "").lower())):
            return None
        named = self.people.known(self.tagged.spans("NAME"), "doer")
        me, recent = self.people.scope.me, self.state.talk.mentioned
        usual = me.who if me else next((who for who in recent if self.state[who].pc), None)
        if not (who := self.who or (named[0] if len(named) == 1 else usual)):
            raise Refusal(f"Say whose {stat}, as in “NAME rolls 2d6+{stat}”.")
        self.who = who
        return (Piece("n", self.people.scope.system.rating(self.state[who], stat), label=stat),)
