"""New versions of an old line's steps that change how it is told, and nothing that came of it."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from assistant.text import shortened
from grammar.text.lexicon import lexicon
from grammar.text.words import split
from rules.core.actions import Conceal, Mend, Retell
from rules.core.minding import KEPT_IN_MIND
from rules.core.play import Retold, Step
from rules.core.refusal import Refusal
from saves.log import Entry, Log

Changed = tuple[list[Step], str]
MOST_SECRETS, _SAME_ROOT = 500, 5
_NO_SUCH_LINE = "There is no such line. /log shows their numbers."


def changed(log: Log, written: Mapping[str, Step], order: Conceal | Mend | Retell) -> Changed:
    """With what to say of it. `written` has the versions that this line has made so far."""
    entry = _to_mend(log, order) if isinstance(order, Mend) else _meant(log, order)
    steps = [written.get(step.id, step) for step in entry.steps]
    if isinstance(order, Conceal):
        now = f"Now {'a secret' if order.secret else 'public'}: {entry.words}"
        return [replace(step, concealed=order.secret) for step in steps], now
    return (
        _mend(entry, steps[0], order)
        if isinstance(order, Mend)
        else _retell(entry, steps[0], order)
    )


def _meant(log: Log, order: Conceal | Retell) -> Entry:
    if isinstance(order, Conceal) and order.about:
        return _secret_about(log, order.about)
    newest = islice(log.newest(), KEPT_IN_MIND)
    told = (one for one in newest if not any(isinstance(s.action, type(order)) for s in one.steps))
    reveals = isinstance(order, Conceal) and not order.secret
    recent = (one for one in told if one.secret or not reveals)
    entry = next(recent, None) if order.line is None else log.entry(order.line)
    if not (entry and entry.steps):
        raise Refusal(_NO_SUCH_LINE)
    return entry


def _secret_about(log: Log, text: str) -> Entry:
    wanted = _telling(text)
    notes = (one for one in log.secrets(MOST_SECRETS) if one.note)
    best = max(notes, key=lambda one: len(wanted & _telling(one.words)), default=None)
    if not best or 2 * len(wanted & _telling(best.words)) <= len(wanted):
        raise Refusal("No secret line says that. “secrets” lists them; or just tell it as story.")
    return best


def _telling(text: str) -> set[str]:
    return {word.key[:_SAME_ROOT] for word in split(text) if not lexicon().is_a(word, "small")} - {
        "."
    }


def _retell(entry: Entry, step: Step, order: Retell) -> Changed:
    old, line = step.retold or Retold(), f"Line {entry.id}"
    if order.inserted is not None:
        new = replace(old, inserted=(*old.inserted * order.adds, *order.inserted))
        text = f"After line {entry.id}: {' '.join(order.inserted) or 'nothing'}"
    elif order.words:
        new, text = replace(old, words=order.words), f"{line} now reads: {order.words}"
    else:
        new = (
            replace(old, aside=order.aside)
            if order.struck is None
            else replace(old, struck=order.struck)
        )
        now = "out of character" if order.aside else "struck" if order.struck else "in the story"
        text = f"{line} is {now}: {shortened(entry.words)}"
    return [replace(step, retold=new)], text


def _mend(entry: Entry, step: Step, order: Mend) -> Changed:
    assert entry.note
    text = entry.words.replace(order.old, order.new) if order.old else order.new
    retold = step.retold and replace(step.retold, words=None)
    mended = replace(step, action=replace(entry.note, text=text), retold=retold)
    return [mended], f"Line {entry.id} now reads: {text}"


def _to_mend(log: Log, order: Mend) -> Entry:
    found = filter(None, [log.entry(order.line)]) if order.line else log.search([order.old])
    for entry in found:
        if entry.note and order.old in entry.words:
            return entry
    where = f"Line {order.line} is not narration" if order.line else "There is no narration"
    raise Refusal(
        where
        + (f" with “{order.old}” in it." if order.old else ".")
        + " “search” shows line numbers."
    )
