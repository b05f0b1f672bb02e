"""Marks that keep a line from the players, and orders that hide or reveal a record."""

import re
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from grammar.text import english
from grammar.text.words import keys
from rules.core.actions import Conceal
from rules.core.secrets import Hide, records_of
from rules.core.state import State
from rules.core.story import Record

_PLAIN = re.compile(r"(?is)secret: .*|.*\S \(secret\)")
_OTHERS = re.compile(
    r"(?:top |a )?secret(?:s|ly| note)?|(?:gm|dm)(?:'s)? (?:only|note|secret|eyes only)"
    r"|for (?:the )?(?:gm|dm)(?: only)?|hidden|private|spoiler|not for (?:the )?players"
    r"|keep (?:this|it) secret|(?:(?:i )?whispers? )?to (?:the )?(?:gm|dm)|whisper|privately"
)
_LABEL = r"(?P<label>[^\W\d_][\w' -]{2,22}?)"
_OPEN, _CLOSE = r"[(\[{<*_~]{1,4} *", r"[ !.:]*[)\]}>*_~]{1,4}"
_PLACES = [
    re.compile(pattern, re.S)
    for pattern in (
        rf"^\s*{_OPEN}{_LABEL}{_CLOSE}[ :,–—-]*",  # "(secret) …", "**secret:** …"
        rf"^[\s#!]*{_LABEL} *(?:[:;：>]|[–—]|-+ )[ :*_-]*",  # "secret - …"
        rf"{_OPEN}{_LABEL}(?:{_CLOSE})?[\s.!?]*$",  # "… ( Secret )!"
        rf"(?:[–—#]|\s-+|//|[.!?,;](?= +\w+\W*$)) *{_LABEL}[\s.!]*$",  # "… - secret"
        rf"(?P<within>[(\[] *{_LABEL} *[:)\]])",  # "He smiles (secret: he is lying)"
        rf"(?P<within>[.!?;,] *{_LABEL} *:)",
    )
]
_ORDER = re.compile(
    r"(?i)(?:(?P<verb>reveal|unhide|hide|conceal) (?P<a>.+?)(?: (?:to|from) the (?:players|party))?"
    r"|(?:make|keep|mark) (?P<b>.+?)(?: as)?(?: a)? (?P<made>secret|public)"
    r"|(?P<c>.+?) (?:is|'s)(?: now)? (?P<no>no longer |not )?(?:a )?(?P<is>secret|public))[.!]?"
)
_MADE_SECRET = re.compile(
    r"(?is)((?:new|add|start|create|open) (?:an? )?)(?:secret|hidden|private) ((?:\S+[ -]segment )?"
    r"(?:clock|countdown|thread|quest|place|location|faction|clue|item)\b.*)"
)
_DISCLOSURE = re.compile(
    r"(?i)reveal (?:to the (?:players|party) )?(?:that(?= \w+ )|the secret (?:about|of|that)) (.+)"
)
_CONFIDING = re.compile(
    r"(?i)^[^\"“]*?(?:\bsecretly\b|['’]s (?:real |big |dark )?secret is\b"
    r"|^between (?:us|you and me),"
    r"|\b(?:players|pcs) (?:don['’]?t|do not|won['’]?t|mustn['’]?t|have no) (?:yet )?(?:know|idea))"
)
_KINDS = {"thread", "clock", "item", "trait", "flaw", "merit", "weapon", "ability", "name"}
_KINDS |= {"place", "location", "faction", "clue", "condition"}


@dataclass(frozen=True)
class Marked:
    words: str  # the line without its mark
    plain: bool  # it is one of the two documented marks
    within: bool = False  # the mark stands in mid-line, so nothing in the line is carried out


def _says_secret(label: str) -> bool:
    said = label.lower().replace("-", " ").replace("_", "").strip()
    misspelt = OSA.distance(said, "secret") < 2 and not english.is_english(said)
    return misspelt or bool(_OTHERS.fullmatch(said))


def _is_a_character(record: Record, state: State) -> bool:
    """One who is hidden is revealed as a character first, and only then described."""
    one = state.cast.get(record.owner.removeprefix("wc")) if record.kind == "lore" else None
    return one is not None and (one.hidden or not state.world[record.owner].description)


def marked(line: str) -> Marked | None:
    """Whatever looks like an attempt at the mark counts: a leak cannot be taken back."""
    if made := _MADE_SECRET.fullmatch(line):
        return Marked(made[1] + made[2], plain=True)
    for place in _PLACES:
        for found in place.finditer(line):
            if not _says_secret(found["label"]):
                continue
            if "within" in place.groupindex:
                return Marked(line, plain=False, within=True)
            if words := (line[: found.start()] + line[found.end() :]).strip():
                return Marked(words, bool(_PLAIN.fullmatch(line)))
    return None


def confides(text: str) -> bool:
    """Whether narration says in its own words that it is not for the players."""
    return bool(_CONFIDING.search(text))


def order(line: str, state: State) -> Hide | None:
    """As in "reveal the tide clock" and "make Ada's Possessed flaw secret"."""
    if not (said := _ORDER.fullmatch(line)):
        return None
    standing = (said["verb"] or said["made"] or said["is"]).lower()
    secret = (standing in ("hide", "conceal", "secret")) != bool(said["no"])
    named = re.split(r",? and |, ", whole := said["a"] or said["b"] or said["c"])
    found = [_fitting(whole, state, secret=secret, plainly=bool(said["made"]))]
    if not found[0] and named[1:]:
        found = [_fitting(one, state, secret=secret, plainly=bool(said["made"])) for one in named]
    return Hide(tuple(one for some in found for one in some), secret) if all(found) else None


def _fitting(name: str, state: State, *, secret: bool, plainly: bool) -> list[Record]:
    words = set(keys(name)) - {"the", "'s", "about", "on"}
    # "hide the key" and "the ritual is secret" may be story, unless they say what kind of record.
    sure = bool(words & _KINDS or plainly) or not secret
    kept = {record.key for record in state.secrets.kept}
    fitting = []
    for record in records_of(state) if sure else ():
        owner = state.cast.get(record.owner)
        if _is_a_character(record, state):
            continue
        named = words - _KINDS - set(keys(owner.name) if owner else ())
        unlike = words & {"thread", "clock"} - {record.kind}
        if named and named <= set(keys(record.name)) and not unlike:
            fitting += [record] * (
                secret or record.key in kept or record.kind == "lore" or bool(words & _KINDS)
            )
    if plainly and not fitting:
        called = (one for one in state.cast.values() if words and words <= set(keys(one.name)))
        fitting = [Record("character", one.name, one.id) for one in called]
        return fitting if len(fitting) == 1 else []
    return fitting if len(fitting) == 1 or secret else []


def disclosure(line: str) -> Conceal | None:
    """As in "reveal that Eddie is an informer"."""
    said = re.fullmatch(
        _DISCLOSURE,
        line,
    )
    return Conceal(secret=False, about=said[1]) if said else None
