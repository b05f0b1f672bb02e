"""The GM's prep: Markdown notes, one or a folder of them, as Obsidian keeps them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import yaml

from assistant.text import harmless, shortened
from grammar.text import english
from rules.core.actions import Action
from rules.core.edits import Change, Create
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.story import LoreKind
from rules.core.telling import Told, counted
from rules.notebook.prep import Prepare, Prepared, person

LONGEST_FRONT_MATTER, LONGEST_PREFACE = 20_000, 80
Fields = dict[str, list[str]]
KINDS: dict[LoreKind, str] = {
    "character": "character npc person people cast villain monster creature",
    "place": "place location region city town village settlement dungeon building site",
    "faction": "faction organisation organization guild group cult",
    "clue": "clue evidence",
    "item": "item artifact artefact relic treasure",
    "note": "note",
}
_FRONT = re.compile(r"\A---[ \t]*\n(.*?\n)?(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_LINK = re.compile(r"(!?)\[\[([^\[\]|#^\n]*)[^\[\]|\n]*(?:\|([^\[\]\n]*))?\]\]")
_HEADING = re.compile(r"(#{1,6}) +(.*?)[ #]*$")
_PRIVATE = re.compile(r"(?i)\b(?:secrets?|gm|dm|private|spoilers?)\b")
_CALLOUT = re.compile(r"(?im)^> ?\[!(?:secret|gm|dm|private|spoiler)\][-+]?(.*(?:\n>.*)*)")
_OF_A_WEBSITE = {"title", "layout", "parent", "grand_parent", "nav_order", "permalink"}
_SPENT = (
    "type",
    "kind",
    "category",
    "tags",
    "tag",
    "aliases",
    "alias",
    "name",
    "title",
    "cssclasses",
)


def _prose(body: str) -> list[str]:
    rows = (row for row in body.splitlines() if "|" not in _LINK.sub("", row))
    return [row for row in rows if not re.match(r"\s*(?:[-*+] |#|\^|[\d–-]+[.):]? |$)", row)]


def is_sorted(body: str) -> bool:
    """Under headings such as "NPCs", with a heading for each."""
    headings = [found for row in body.splitlines() if (found := _HEADING.match(row))]
    return any(
        re.fullmatch(r"(?i)(?:(?:the|key|main|major) )?(?:\w+s|people|cast)", above[2])
        and _kind(above[2])
        and len(below[1]) > len(above[1])
        for above, below in pairwise(headings)
    )


def is_prep(fields: Fields, body: str) -> bool:
    """As against a page of lists to roll on, which may have a few words before each."""
    rows, prose = [row for row in body.splitlines() if row.strip()], _prose(body)
    headings = {found[2].casefold() for row in rows if (found := _HEADING.match(row))}
    listed = sum(bool(re.match(r"\s*(?:[-*+|]|\d+[.)])", row)) for row in rows)
    links = {_linked(link).casefold() for link in _LINK.finditer(re.sub("`.*?`", "", body))}
    sentences = [len(row.split()) for row in prose if row.rstrip("*_ ").endswith(".")]
    long = sum(words for words in sentences if words > 12)
    return bool(
        fields.keys() - _OF_A_WEBSITE
        or links - headings - {""}
        or re.search(r"(?m)^\s*[-*] \[[ x]\]", body)
        or (any(map(_kind, headings)) and 2 * listed < len(rows) and sentences)
        or long > (LONGEST_PREFACE if listed else 0)
    )


def says_something(body: str, *, briefly: bool) -> bool:
    """Whether what stands around a page's tables is worth a note."""
    rows = [row for row in body.splitlines() if re.match(r"\s*[^#\s]", row) and row.strip("-*_ ")]
    marked = briefly or is_sorted(body) or _LINK.search(body) or _parted(body, "")[1]
    full = (len(row.split()) > 12 or row.rstrip().endswith(".") or row[0] in "-*|" for row in rows)
    return bool(rows) and bool(marked or any(full))


def _kind(label: str) -> LoreKind | None:
    said = {english.singular(word) for word in re.findall(r"[a-z]+", label.lower())[-2:]}
    return next((kind for kind, words in KINDS.items() if said & set(words.split())), None)


def _strings(value: Any) -> list[str]:
    """A link without quotes is a list in a list, to YAML."""
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list):
        return [f"[[{', '.join(one for one in value[0] if isinstance(one, str))}]]"]
    items = value if isinstance(value, list) else [value]
    plain = (_strings(one)[0] if _is_link(one) else one for one in items)
    return [one for one in plain if isinstance(one, str) and one]


def _is_link(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 1 and isinstance(value[0], list)


def front_matter(text: str) -> tuple[Fields, str]:
    if not (found := _FRONT.match(text)):
        return {}, text
    if found.end() > LONGEST_FRONT_MATTER:
        raise Refusal(f"Its front matter is over {LONGEST_FRONT_MATTER:,} characters.")
    try:
        data = yaml.load(found[1] or "", yaml.BaseLoader)  # every value stays text
    except (yaml.YAMLError, RecursionError) as error:
        raise Refusal("Its front matter is not YAML.") from error
    fields = data.items() if isinstance(data, dict) else ()
    return {key.lower(): _strings(value) for key, value in fields}, text[found.end() :]


def without_front_matter(text: str) -> str:
    return _FRONT.sub("", text)


def _plain(text: str) -> str:
    text = re.sub(r"(?m)^```.*\n```$", "", text)  # where a plugin would draw something
    text = _LINK.sub(lambda link: "" if link[1] else link[3] or _linked(link), text)
    text = re.sub(
        r"(?m)^[> ]*(?:\[!\w+\][-+]? *)?|(?<!\\)(?:\*\*|__|==)|!\[[^\]\n]*\]\([^)\n]*\)", "", text
    )
    rows = (harmless(re.sub(r"\\([^\w\s]|_)", r"\1", row)).strip() for row in text.splitlines())
    return "\n".join(filter(None, rows))


def _linked(link: re.Match[str]) -> str:
    return link[2].strip().rpartition("/")[2].removesuffix(".md")


def _parted(body: str, name: str) -> tuple[str, list[str]]:
    """What may be revealed, and the GM's own: comments, and secret callouts and sections."""
    hidden = [a or b for a, b in re.findall(r"(?s)%%(.*?)(?:%%|\Z)|<!--(.*?)(?:-->|\Z)", body)]
    body = re.sub(r"(?s)%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)", "", body)
    hidden += _CALLOUT.findall(body)
    shown, depth = list[str](), 0
    for row in _CALLOUT.sub("", body).splitlines():
        if heading := _HEADING.match(row):
            depth = depth if len(heading[1]) > depth else 0
            if not depth and heading[2] != name and _PRIVATE.search(heading[2]):
                depth = len(heading[1])
                continue
            row = "" if heading[2] == name else f"{heading[2]}:"
        (
            hidden
            if depth
            or re.match(
                r"(?i)[-*\s]*(?:secrets?|private|[gd]m(?: only| notes?| eyes only)?)\W*:", row
            )
            else shown
        ).append(row)
    notes = (re.sub(r"^[-*+] +", "", row) for one in hidden for row in _plain(one).splitlines())
    return _plain("\n".join(shown)), list(notes)


def _note(name: str, kind: LoreKind, fields: Fields, body: str) -> Prepared:
    description, notes = _parted(body, name)
    stated = [*fields.get("ties", ()), *re.findall(r"(?m)^Tie: (.*)$", body)]
    notes = [one for one in notes if not one.startswith("Tie: ")]
    ties = [
        (text[: link.start()].strip(), _linked(link))
        for text in stated
        if (link := _LINK.search(text))
    ]
    for key, values in ((k, v) for k, v in fields.items() if k not in (*_SPENT, "ties")):
        links = [_linked(link) for value in values for link in _LINK.finditer(value)]
        ties += [(f"has as {_plain(key)}", other) for other in links]
        notes += [_plain(f"{key}: {', '.join(values)}")] * bool(values and not links)
    tied = {other for _, other in ties}
    links = [_linked(link) for link in _LINK.finditer(body) if not link[1]]
    ties += [("is linked to", other) for other in dict.fromkeys(links) if other not in tied]
    aliases = [
        one for value in fields.get("aliases", fields.get("alias", ())) if (one := _plain(value))
    ]
    return Prepared(
        kind,
        name,
        description,
        tuple(notes),
        tuple(aliases),
        tuple((_plain(a), b) for a, b in ties),
    )


def labels(fields: Fields) -> list[str]:
    keys = ("type", "kind", "category", "tags", "tag")
    return [one for key in keys for one in fields.get(key, ())]


def kind_of(fields: Fields, folders: tuple[str, ...]) -> LoreKind | None:
    return next(filter(None, map(_kind, (*labels(fields), *reversed(folders)))), None)


def name_of(fields: Fields) -> str:
    return harmless((fields.get("name") or fields.get("title") or [""])[0]).strip()


def in_page(name: str, kind: LoreKind | None, fields: Fields, body: str) -> Iterator[Prepared]:
    parts = [] if kind else list(_under_headings(body))
    yield from (_note(title, sort, {}, text) for sort, title, text in parts if sort)
    rest = "".join(text for sort, _, text in parts if not sort) if parts else body
    if not any(sort for sort, _, _ in parts) or re.search(r"(?m)^[^#\s]", rest):
        yield _note(name, kind or "note", fields, rest)


def _under_headings(body: str) -> Iterator[tuple[LoreKind | None, str, str]]:
    """One note may hold many records: "## NPCs", and under it "### Pike"."""
    kind, level, title, rows = None, 0, "", list[str]()
    for row in body.splitlines(keepends=True):
        heading = _HEADING.match(row.rstrip("\n"))
        private = heading and _PRIVATE.fullmatch(heading[2].split(" ")[0])
        if heading and not private and (not kind or len(heading[1]) <= level + 1):
            yield kind if title else None, title, "".join(rows)
            title, rows = _plain(heading[2]), []
            if not kind or len(heading[1]) <= level:
                kind = _kind(title) if title.endswith(("s", "eople", "ast")) else None
                level, title, rows = len(heading[1]), "", [] if kind else [row]
        else:
            rows.append(row)
    yield kind if title else None, title, "".join(rows)


def actions(state: State, notes: list[Prepared]) -> list[Action]:
    away = Change("flag", "present", 0)
    new = [one for one in notes if one.kind == "character" and not person(state, one.name)]
    made = [
        Create(one.name, changes=(away, *(Change("alias", n) for n in one.aliases))) for one in new
    ]
    return [*made, Prepare(tuple(notes))]


def told(notes: list[Prepared]) -> list[Told]:
    names = defaultdict(list)
    for note in notes:
        names[note.kind].append(note.name)
    return [
        Told("text", f"{counted(len(some), kind)}: {shortened(', '.join(some), 300)}")
        for kind, some in names.items()
    ]
