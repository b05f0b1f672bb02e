"""Help: examples of what to type, by subject or for a question."""

from assistant.table.reply import Reply
from grammar.text import english
from grammar.text.words import keys
from rules.core.system import System
from rules.core.telling import Told
from rules.solo.decks import examples

# Each subject, and the words of a question that it answers.
SUBJECTS = {
    "rolls": "roll attack check skill move difficulty bonus bid",
    "dice": "dice die explode pool",
    "corrections": "correct mistake undo wrong fix reroll oops",
    "points": "point damage heal spend award compel",
    "characters": "character pc npc monster enemy sheet stat merit flaw weapon rename ally ability",
    "fights": "fight combat initiative turn round order",
    "questions": "odds rule chance",
    "house": "house setting teach",
    "memory": "recap search secret reveal hide remember note",
    "world": "place location faction clue prep",
    "gear": "gear item money inventory buy gold ammo carry",
    "conditions": "condition status poison",
    "story": "edit reword strike scene session",
    "solo": "solo oracle thread clock quest vow tension",
    "tables": "table card deck",
    "screen": "screen phone television tv player share",
    "files": "export save import backup quit log file",
    "commands": "",
}
_ALWAYS = {
    "screen": ["show the players' screen", "share the screen", "pause the screen", "/accept"],
    "files": ["/export night.html", "/import sheets.toml", "/log", "/quit"],
}


def _examples(system: System, subject: str) -> list[Told]:
    lines = {**_ALWAYS, **examples(), **system.examples}.get(subject, ())
    rows = [Told("row", line) for line in lines]
    return [Told("heading", f"Examples: {subject}"), *rows] if rows else []


def on(system: System, asked: str) -> Reply:
    """`asked` is a subject, a question, or nothing."""
    said = {stem for key in keys(asked) for stem in english.lemmas(key)}
    fits = {name: len(said & {name, *words.split()}) for name, words in SUBJECTS.items()}
    best = max(reversed(fits), key=fits.__getitem__)  # the later subjects are the narrower
    if lines := _examples(system, asked.lower()) or _examples(system, best * bool(fits[best])):
        return Reply(lines=lines)
    named = [name for name in SUBJECTS if _examples(system, name) or name == "commands"]
    advice = "Type what happens, in your own words. What is not an action is kept as narration."
    return Reply(
        lines=[
            Told("heading", system.credit),
            Told("text", advice),
            *(Told("row", system.examples[name][0]) for name in named if name in system.examples),
            Told("text", f"For more, “help” and one of: {', '.join(named)}."),
            Told("text", "“scratch that” takes a line back. Ctrl-D leaves; all is saved already."),
        ]
    )
