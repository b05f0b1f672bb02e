"""Questions about what has happened or been recorded."""

from grammar.line import Found, Line
from grammar.notebook import lore
from grammar.text.lexicon import lexicon
from grammar.text.words import split
from rules.core.actions import Recall
from rules.notebook import world

_OPENERS = ("who", "what", "where", "when", "why", "how", "which", "whose", "whom")
_FINDING = ("find", "discover", "get", "learn", "uncover", "collect")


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
    if asking.likelihood or tagged.marked("oracle", "odds") or not asking.asked:
        return None
    said = [word for word in tagged.words[asking.first :] if word.kind != "mark"]
    if asking.key in ("who", "whom") and any(word.among("meet") for word in said[1:4]):
        return Recall("met", words=("here",) * tagged.says("here"))
    if (
        asking.key in ("what", "which")
        and tagged.says("clues")
        and any(w.among(*_FINDING) for w in said)
    ):
        return Recall("clues")
    asked, state = question(line), line.scope.state
    people = [world.dossier_id(who) for who in asked.about]
    if asking.key not in _OPENERS:
        named = {*asked.lore, *people}
        tied = any(
            {key, tie.other} <= named for one in named for tie, key, _ in world.ties(state, one)
        )
        return tied and not asking.request and asked
    if _on_record(line, asked):
        return asked
    told = tagged.key(asking.first + 1) == "did" and any(word.among("say", "tell") for word in said)
    knows = tagged.says("know") and tagged.says("about")
    if asked.lore and not (tagged.has(asking.first, "REQUEST") and not knows):
        return not any(word.key in ("you", "should", "will") for word in said) and asked
    return bool(people) and (told or (knows and tagged.key(asking.first + 2) != "i")) and asked


def _on_record(line: Line, asked: Recall) -> bool:
    """As in "who does Pike work for?" and "how many arrows has Wren?"."""
    state, said = line.scope.state, {stem for word in line.tagged.words for stem in word.lemmas}
    kept = [*state.story.purse] if line.tagged.says("party", "we") else []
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
