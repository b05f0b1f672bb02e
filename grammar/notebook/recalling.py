"""Questions about what has happened or been recorded."""

from grammar.line import Found, Line
from grammar.notebook import lore
from grammar.parsing.tagged import Tagged
from grammar.text.lexicon import lexicon
from grammar.text.words import split
from rules.core.actions import Recall
from rules.core.characters import CONDITION
from rules.notebook import world

_OPENERS = ("who", "what", "where", "when", "why", "how", "which", "whose", "whom")
_FINDING = ("find", "discover", "get", "learn", "uncover", "collect", "have")


def question(line: Line) -> Recall:
    tagged = line.tagged
    records = list(lore.spans(tagged, line.scope))
    inside = {
        at for span in records if span.end > span.start + 1 for at in range(span.start, span.end)
    }
    names = [
        span for span in tagged.spans("NAME") if not span.value.guess and span.start not in inside
    ]
    about = tuple(dict.fromkeys(line.people.known(names, "anyone")))
    covered = {at for span in (*names, *records) for at in range(span.start, span.end)}
    words = [
        word.text
        for at, word in enumerate(tagged.words)
        if at not in covered and word.kind != "mark" and not lexicon().is_a(word, "small", "asking")
    ]
    keys = tuple(dict.fromkeys(span.value for span in records))
    return Recall("question", tuple(words[:20]), about, question=tagged.line, lore=keys)


def plainly(line: Line) -> Found:
    """Those that can be nothing else, and that the oracle must never be asked."""
    tagged, asking = line.tagged, line.asking
    bidden = asking.key in ("tell", "remind") and tagged.key(asking.first + 1) in ("me", "us")
    if asking.likelihood or tagged.marked("oracle", "odds") or not (asking.asked or bidden):
        return None
    if listing := _listing(line):
        return listing
    asked = question(line)
    if bidden:
        return bool(asked.lore or (asked.about and _of_speech(tagged))) and asked
    if asking.key not in _OPENERS:
        spoke = asking.key == "did" and bool(asked.about) and _of_speech(tagged)
        kept = asking.key in ("is", "are", "does", "do", "has") and _on_record(line, asked)
        return not asking.request and (spoke or kept or _of_a_tie(line, asked)) and asked
    return (_on_record(line, asked) or _of_a_subject(line, asked)) and asked


def _listing(line: Line) -> Recall | None:
    tagged, opener = line.tagged, line.asking.key
    said = [word for word in tagged.words[line.asking.first :] if word.kind != "mark"]
    if opener in ("who", "whom") and any(word.among("meet") for word in said[1:4]):
        return Recall("met", words=("here",) * tagged.says("here"))
    found = any(word.among(*_FINDING) for word in said)
    return (
        Recall("clues") if opener in ("what", "which") and tagged.says("clues") and found else None
    )


def _of_speech(tagged: Tagged) -> bool:
    return any(word.among("say", "tell", "mention") for word in tagged.words)


def _of_a_tie(line: Line, asked: Recall) -> bool:
    """As in "does Pike work for the Tide Choir?"."""
    named = {*asked.lore, *map(world.dossier_id, asked.about)}
    ties = (one for key in named for one in world.ties(line.scope.state, key))
    return any({subject, tie.other} <= named for tie, subject, _ in ties)


def _of_a_subject(line: Line, asked: Recall) -> bool:
    """As in "where is the bell?" and "what did Pike say?"."""
    tagged, first = line.tagged, line.asking.first
    knows = tagged.says("know") and tagged.says("about")
    if asked.lore and (knows or not tagged.has(first, "REQUEST")):
        return not tagged.says("you", "should", "will")
    told = tagged.key(first + 1) == "did" and _of_speech(tagged)
    # "What do I know about Pike?" asks for a roll.
    return bool(asked.about) and (told or (knows and tagged.key(first + 2) != "i"))


def _on_record(line: Line, asked: Recall) -> bool:
    """As in "who does Pike work for?" and "how many arrows has Wren?"."""
    state, said = line.scope.state, {stem for word in line.tagged.words for stem in word.lemmas}
    together = line.tagged.says("party", "we") or line.asking.key == "who"
    kept = [*state.story.purse] * together
    for one in state.party() if together else ():
        kept += [*one.counters, *["money"] * bool(one.counters)]
    for one in line.scope.here if line.asking.key == "who" else map(state.__getitem__, asked.about):
        kept += [effect.name for effect in one.under(CONDITION)]
    for who in asked.about:
        kept += [
            *state[who].counters,
            *(t.relation for t, _, _ in world.ties(state, world.dossier_id(who))),
        ]
    words = (word for name in kept for word in split(name) if not lexicon().is_a(word, "small"))
    return any(word.among(*said) for word in words)


def likely(line: Line) -> Found:
    """As in "who poisoned the duchess?", which the model may yet take for chatter."""
    tagged, asking = line.tagged, line.asking
    if (
        asking.key not in _OPENERS
        or not asking.asked
        or asking.answered
        or tagged.says("you", "your", "going")
    ):
        return None
    after = tagged.words[asking.first + 1 : asking.first + 4]
    past = any(word.key in ("did", "was", "were") for word in after)
    past |= asking.key == "who" and any(set(w.lemmas.values()) & {"ed", "past"} for w in after[:1])
    off_table = any(lexicon().is_a(word, "everyday") for word in tagged.words)
    asked = question(line)
    return past and not off_table and (bool(asked.about) or not line.scope.solo) and asked
