"""Slash commands. One registry feeds dispatch, help and completion."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches

import click

from assistant import campaigns
from assistant.table import editing, hearing, helping, queries, sharing, views
from assistant.table.reply import Reply
from assistant.table.sitting import Sitting
from grammar import reader
from grammar.cast.people import People
from grammar.line import Line
from grammar.notebook import recalling
from grammar.parsing.tagging import tag
from grammar.reading import Unclear
from rules.core import casting
from rules.core.actions import Project, Recall
from rules.core.refusal import Refusal
from rules.core.system import System
from rules.core.telling import Told, columns, listed
from saves.ledger import Ledger
from saves.trouble import StoreError

Run = Callable[[Sitting, str], Reply]
_POOL = re.compile(r"([a-z][a-z0-9_]*)=(-?\d{1,9})")
_HELP = re.compile(r"(?:help|\?)(?: (\w+))?[?!.]?", re.I)
LEAVING = ("/quit", "/exit", "quit", "exit")


@dataclass(frozen=True)
class Command:
    usage: str
    about: str
    run: Run


COMMANDS: dict[str, Command] = {}


def command(usage: str, about: str) -> Callable[[Run], Run]:
    def register(run: Run) -> Run:
        COMMANDS[usage.split()[0]] = Command(usage, about, run)
        return run

    return register


def is_command(line: str) -> bool:
    asked = _HELP.fullmatch(line)
    return bool(re.match(r"/[A-Za-z?]|(?i:export(?:$| (?:the|this|to|as) ))", line)) or (
        asked is not None
        and (
            not asked[1]
            or asked[1].lower() in helping.SUBJECTS
            or (asked[1].endswith("s") and asked[1].islower() and asked[1] != "us")
        )
    )


def obey(sitting: Sitting, line: str) -> Reply:
    if asked := _HELP.fullmatch(line):
        return _help(sitting, asked[1] or "")
    if not line.startswith("/"):
        raise Refusal(
            "Say “/export”, with a format or a file if you like, as in “/export night.html”."
        )
    name, _, rest = line.partition(" ")
    name = {"/r": "/roll", "/?": "/help", "/exit": "/quit"}.get(name.lower(), name.lower())
    if name not in COMMANDS:
        near = get_close_matches(name, COMMANDS, 1)
        raise Refusal(
            f"There is no command {name}. "
            + (f"Did you mean {near[0]}?" if near else "“help commands” lists them.")
        )
    return COMMANDS[name].run(sitting, rest.strip())


@command("/help [SUBJECT]", "Examples of what to type")
def _help(sitting: Sitting, subject: str) -> Reply:
    if subject.lower() == "commands":
        return Reply(lines=columns((one.usage, one.about) for one in COMMANDS.values()))
    return helping.on(sitting.system, subject)


@command("/sheet NAME", "Show a character's sheet")
def _sheet(sitting: Sitting, name: str) -> Reply:
    with sitting.store.reading() as ledger:
        state = ledger.state
    scope = sitting.hearing.scopes.of(state)
    found = casting.named(state, name) if name else scope.me
    if not found:
        tagged = tag(name, scope)
        spans = sorted(tagged.spans("NAME", "PRONOUN"), key=lambda span: span.start - span.end)
        if not spans:
            raise Refusal(
                f"Nobody is called {name}. /cast lists everyone."
                if name
                else "Say whose, as in “/sheet NAME”."
            )
        try:
            found = state[People(scope, tagged, {}, ()).of(spans[0], "anyone")[0]]
        except Unclear as unclear:
            raise Refusal(
                f"That could be {listed((label for label, _ in unclear.question.options), 'or')}."
            ) from None
    reply = views.sheet(sitting.system, state, found)
    reply.actions = [{"kind": "show", "target": found.name}]
    return reply


def _viewer(view: str) -> Run:
    def show(sitting: Sitting, rest: str) -> Reply:
        with sitting.store.reading() as ledger:
            return views.view(sitting.system, ledger.state, view)

    return show


for _name, _view, _about in (
    ("/status", "everyone", "Everyone who is here, in turn order"),
    ("/cast", "cast", "Everyone in the campaign"),
    ("/world", "world", "Places, factions, clues and notable items"),
    ("/offers", "offers", "Choices left open; a number takes one up"),
    ("/words", "words", "Learned words; “forget WORD” drops one"),
    ("/settings", "settings", "The campaign's settings"),
):
    command(_name, _about)(_viewer(_view))


@command("/tables [WORDS]", "Your random tables, or those with these words in their names")
def _tables(sitting: Sitting, words: str) -> Reply:
    return _viewer(f"tables {words}")(sitting, "")


def _times(sitting: Sitting, count: str, once: Callable[[System, Ledger], Reply]) -> Reply:
    if count and not (count.isdecimal() and len(count) < 3 and int(count)):
        raise Refusal("Give a number of lines from 1 to 99, or nothing for one line.")

    def repeat(ledger: Ledger) -> Reply:
        with sharing.following(ledger):
            replies = [once(sitting.system, ledger) for _ in range(int(count or 1))]
        lines = [told for reply in replies for told in reply.lines]
        return replace(replies[0], lines=lines, secret=any(one.secret for one in replies))

    return sitting.write(repeat, looks_back=True)


@command("/undo [N]", "Take back the last line, or the last N")
def _undo(sitting: Sitting, rest: str) -> Reply:
    return _times(sitting, rest, hearing.undo)


@command("/redo [N]", "Restore what was undone")
def _redo(sitting: Sitting, rest: str) -> Reply:
    return _times(sitting, rest, hearing.redo)


@command("/read LINE", "Show how a line would be read, and change nothing")
def _read(sitting: Sitting, line: str) -> Reply:
    if not line:
        raise Refusal("Give the line to read, as in “/read Lucy attacks”.")
    with sitting.store.reading() as ledger:
        return sitting.hearing.preview(sitting.understand(ledger, line))


@command("/dice POOL=N …", "Fix dice totals for the next line, as in /dice d20=10 skill=8")
def _dice(sitting: Sitting, rest: str) -> Reply:
    pairs = [
        _POOL.fullmatch(part)
        for part in re.sub(r"\s*=\s*", "=", rest.lower()).replace(",", " ").split()
    ]
    if not all(pairs):
        raise Refusal("Give each pool and its total, as in “/dice d20=10 skill=8”.")
    sitting.given = {pair[1]: int(pair[2]) for pair in pairs if pair}
    stated = ", ".join(f"{name} {total}" for name, total in sitting.given.items())
    return Reply(lines=[Told("remark", f"For the next line: {stated or 'no dice are fixed'}.")])


@command("/roll [DICE]", "Roll bare dice, or the last line of narration")
def _roll(sitting: Sitting, rest: str) -> Reply:
    return sitting.talk(f"roll {rest or 'that'}")


@command("/rule WORDS", "Look up a rule")
def _rule(sitting: Sitting, words: str) -> Reply:
    with sitting.store.reading() as ledger:
        return queries.rule(sitting.system, ledger.state, words)


@command("/recap [SESSION]", "What has happened, without secrets")
def _recap(sitting: Sitting, rest: str) -> Reply:
    with sitting.store.reading() as ledger:
        return queries.answer(
            sitting.memory, ledger, Recall("recap", session=_session(rest, "/recap"))
        )


def _session(rest: str, name: str) -> int | None:
    if rest and not (rest.isdecimal() and len(rest) < 9):
        raise Refusal(f"Give a session's number, as in “{name} 2”.")
    return int(rest) if rest else None


@command("/ask QUESTION", "Answer from the records and the log, however it is worded")
def _ask(sitting: Sitting, question: str) -> Reply:
    if not any(map(str.isalnum, question)):
        raise Refusal("Give the question, as in “/ask who has the key?”.")
    with sitting.store.reading() as ledger:
        scope = sitting.hearing.scopes.of(ledger.state)
        asked = recalling.question(Line(tag(question, scope), scope, {}, reader.read))
        return queries.answer(sitting.memory, ledger, asked)


@command("/briefing", "The recap, with secrets, loose ends and debts")
def _briefing(sitting: Sitting, rest: str) -> Reply:
    with sitting.store.reading() as ledger:
        return queries.answer(sitting.memory, ledger, Recall("briefing"))


@command("/log [SESSION]", "A session's lines, with their numbers")
def _log(sitting: Sitting, rest: str) -> Reply:
    with sitting.store.reading() as ledger:
        rows = editing.rows(editing.session(ledger, _session(rest, "/log")))
    return Reply(lines=[Told("row", row) for row in rows], secret=True)


@command("/edit [SESSION]", "Edit a session's story in your editor")
def _edit(sitting: Sitting, rest: str) -> Reply:
    with sitting.store.reading() as ledger:
        entries = editing.session(ledger, _session(rest, "/edit"))
    try:
        edited = click.edit(editing.HELP + "".join(f"{row}\n" for row in editing.rows(entries)))
    except click.ClickException as error:
        raise Refusal(f"{error.message}. Set EDITOR to your editor's command.") from error
    try:
        changes = list(editing.changes(entries, edited)) if edited else []
        return sitting.perform("edit the story", changes) if changes else Reply.saying("No change.")
    except (Refusal, StoreError) as refusal:
        kept = campaigns.folder() / "unsaved-edit.txt"
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(edited or "", "utf-8")
        raise Refusal(f"{refusal} Nothing was changed, and your text is in {kept}.") from refusal


@command("/search WORDS", "Search the log")
def _search(sitting: Sitting, words: str) -> Reply:
    if not any(map(str.isalnum, words)):
        raise Refusal("Give the words to look for, as in “/search idol”.")
    with sitting.store.reading() as ledger:
        return queries.answer(sitting.memory, ledger, Recall("search", tuple(words.split()[:20])))


def _arguments(rest: str) -> list[str]:
    lexer = shlex.shlex(rest, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters, lexer.quotes = True, "", "", '"'
    try:
        return list(lexer)
    except ValueError:
        raise Refusal("A quotation mark is not closed.") from None


@command("/export [FILE] [OPTIONS]", "Write the log; the options are those of “gmtalk export”")
def _export(sitting: Sitting, rest: str) -> Reply:
    from assistant.exports import files

    return Reply.saying(f"Written to {files.from_prompt(sitting.store.path, _arguments(rest))}.")


@command("/import FILE [--force]", "Bring in sheets, random tables or Markdown notes")
def _import(sitting: Sitting, rest: str) -> Reply:
    names = [word for word in _arguments(rest) if word != "--force"]
    if not names:
        raise Refusal("Name the file, as in “/import weather.csv”.")
    return sitting.bring_in(campaigns.expanded(" ".join(names)), force="--force" in rest.split())


@command("/screen [ORDER]", "The players' page; share, pause, resume, approve, remove, key, off")
def _screen(sitting: Sitting, rest: str) -> Reply:
    what, _, words = rest.partition(" ")
    return sitting.project(Project(what.lower() or "show", words.strip()))


@command("/accept [N]", "Allow the oldest request from a player, or the one numbered N")
def _accept(sitting: Sitting, rest: str) -> Reply:
    return sitting.project(Project("accept", rest))


@command("/drop [N]", "Turn it down")
def _drop(sitting: Sitting, rest: str) -> Reply:
    return sitting.project(Project("drop", rest))


@command("/quit", "Leave; everything is saved already")
def _quit(sitting: Sitting, rest: str) -> Reply:
    return Reply.saying("Everything is saved. End the input to leave.")
