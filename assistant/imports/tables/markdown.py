"""Markdown: its pipe tables and lists, and the prose that is left when they are taken out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from assistant.imports.tables import dice, grids, headers, lists, markup, plain, ranges
from assistant.imports.tables.drafts import MOST_ROWS, Found
from assistant.imports.tables.grids import Grid
from rules.core.refusal import Refusal

MOST_LINES = 3 * MOST_ROWS
_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["code", "html_block", "inline"])
_LISTS = ("bullet_list", "ordered_list")
_RULE = re.compile(r"[ >]*(?=.*\|)(?=.*-)[ :|-]+")
_ANCHOR = re.compile(r"\^([\w-]+)")
_DIRECTIONS = re.compile(r"(?i)\b(?:(?:re-?)?roll(?:s|ed|ing)?|tables?)\b|`dice")


@dataclass
class _Section:
    title: str
    heading: Node | None = None
    blocks: list[Node] = field(default_factory=list)


def _loosened(text: str) -> list[str]:
    """People end a table where Markdown would go on, and leave the pipe of a link unescaped."""
    lines, loose, inside = text.split("\n"), list[str](), False
    if len(lines) > MOST_LINES:
        raise Refusal(f"It has more than {MOST_LINES:,} lines. Import a part of it.")
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        heads = "|" in line and bool(_RULE.fullmatch(below)) and "--" in below + "--" * (not inside)
        anchor = bool(_ANCHOR.fullmatch(line.strip()))
        if anchor or (inside and (heads or "|" not in line)):
            loose.append("")
        inside = heads or (inside and "|" in line)
        escaped = re.sub(r"(\[\[[^\[\]|]*)(?<!\\)\|", r"\1\\|", line) if inside else line
        loose += [escaped, *[""] * anchor]
    return loose


def _words(node: Node) -> str:
    return " ".join(one.content for one in node.walk() if one.type == "inline")


def _unquoted(nodes: list[Node]) -> Iterator[Node]:
    """A table may stand in a callout."""
    for node in nodes:
        holds = node.type == "blockquote" and any(one.type == "table" for one in node.children)
        yield from node.children if holds else [node]


def _sections(lines: list[str], title: str) -> list[_Section]:
    sections = [_Section(title)]
    for node in _unquoted(Node(_BLOCKS.parse("\n".join(lines))).children):
        if node.type == "heading":
            words = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1", markup.plain(_words(node)))
            sections.append(_Section(words or title, node))
        elif node.type != "hr":
            sections[-1].blocks.append(node)
    return sections


def _item(node: Node) -> str:
    first, *inner = [markup.plain(one.content) for one in node.walk() if one.type == "inline"] or [
        ""
    ]
    return f"{first.rstrip(':')}: {', '.join(inner)}" if inner else first


def _items(node: Node) -> str:
    return "\n".join(
        f"{f'{item.info}.' if item.info else '-'} {_item(item)}" for item in node.children
    )


class Page:
    """With `dice_only`, as in a GM's note, a table or list counts only if it asks to be rolled."""

    def __init__(self, text: str, title: str, *, dice_only: bool) -> None:
        self.found, self._title, self._dice_only = Found(), title, dice_only
        self._lines, self._taken = _loosened(text), set[int]()
        self._sections = _sections(self._lines, title)
        for section in self._sections:
            self._read(section)

    def _span(self, node: Node) -> range:
        return range(*node.map or (0, 0))

    def _source(self, node: Node) -> str:
        return "\n".join(self._lines[at] for at in self._span(node))

    def _read(self, section: _Section) -> None:
        blocks, held = section.blocks, list[Grid]()
        for above, node, below in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
            caption = markup.plain(_words(above)) if above and above.type == "paragraph" else ""
            anchor = _ANCHOR.fullmatch(_words(below)) if below else None
            place = Grid(
                section.title,
                [],
                [],
                "" if _ANCHOR.fullmatch(caption) else caption,
                anchor[1] if anchor else "",
                also=[section.title],
            )
            if found := self._grids(node, place):
                held += found
                self._taken.update(self._span(node), self._span(below) if below and anchor else ())
        for grid in held:
            grids.read(replace(grid, shares_title=len(held) > 1), self.found)
        if not (self._dice_only or any(node.type in ("table", *_LISTS) for node in blocks)):
            self._read_lines(section)

    def _grids(self, node: Node, place: Grid) -> list[Grid]:
        if node.type == "table":
            grid = self._table(node, place)
            rolled = any(map(headers.is_roll, grid.header)) or headers.is_label(grid.header[0])
            return [grid] if rolled or self._is_wanted(place) else []
        if node.type in _LISTS and self._is_wanted(place):
            return [
                replace(place, header=grid.header, rows=grid.rows)
                for grid in lists.grids(_items(node), place.title, self.found)
            ]
        return []

    def _is_wanted(self, place: Grid) -> bool:
        caption = place.caption if len(place.caption.split()) < 13 else ""
        return (
            not self._dice_only
            or bool(place.anchor or re.match(r"(?i)roll\b", caption))
            or bool(re.search(r"(?i)^random\b|\btable$", place.title))
            or dice.mentioned(place.title)
            or (dice.mentioned(caption) and not re.search(r"\d", dice.without(caption)))
        )

    def _table(self, node: Node, place: Grid) -> Grid:
        rows = []
        for row in (row for part in node.children for row in part.children):
            cells = [_words(cell) for cell in row.children]
            # Markdown drops the cells that its header has no place for.
            written = re.split(r"(?<!\\)\|", self._source(row).strip(" >").removeprefix("|"))
            cells += filter(str.strip, written[len(cells) :])
            rows.append([markup.plain(cell) for cell in cells])
        header, *rows = rows
        if not any(header) and rows and self._heads(node, rows[0]):
            header, *rows = rows
        elif len(header) > 1 and ranges.are_numbers(header[0]):
            header, rows = [""], [header, *rows]
        return replace(place, header=header, rows=rows)

    def _heads(self, table: Node, cells: list[str]) -> bool:
        """Under a blank header, the first row may be the real one."""
        first, *others = (_words(row).lstrip() for row in table.children[-1].children)
        bold = first.startswith("**") and not all(row.startswith("**") for row in others)
        labelled = headers.is_roll(cells[0]) or any(map(headers.is_label, cells))
        return not ranges.are_numbers(cells[0]) and (bold or labelled)

    def _read_lines(self, section: _Section) -> None:
        """Entries that are simply one to a line."""
        text = "\n".join(
            node.content if node.type == "fence" else self._source(node) for node in section.blocks
        )
        if text.strip() and not plain.is_prose(text):
            entries = "\n".join(
                "\t".join(map(markup.plain, line.split("\t"))) for line in text.split("\n")
            )
            with self.found.trying(section.title):
                self.found.extend(plain.read(entries, section.title, spreadsheet=False))
            self._taken.update(at for node in section.blocks for at in self._span(node))

    def _left(self, section: _Section) -> list[Node]:
        return [node for node in section.blocks if self._span(node).start not in self._taken]

    def rest(self) -> str:
        """The page without its tables, the directions beside them, and headings left empty."""
        dropped = set(self._taken)
        for section in self._sections:
            left = self._left(section)
            if len(left) < len(section.blocks):
                spent = [node for node in left if _are_directions(node)]
                if section.heading and len(spent) == len(left):
                    spent.append(section.heading)
                dropped.update(at for node in spent for at in self._span(node))
        return "\n".join(line for at, line in enumerate(self._lines) if at not in dropped)

    def leave_out_the_rest(self) -> None:
        left = [node for section in self._sections for node in self._left(section)]
        names = {draft.names[0] for draft in self.found.drafts}
        if left := [node for node in left if markup.plain(_words(node)).rstrip(":") not in names]:
            more = f", like {len(left) - 1} more after it" * (len(left) > 1)
            first = markup.bare(self._source(left[0]))
            self.found.skip(first, self._title, f"it is not part of a table{more}")


def _are_directions(node: Node) -> bool:
    words = _words(node)
    short = node.type == "paragraph" and len(words.split()) < 30
    caption = re.fullmatch(r"\*\*[^*]+\*\*:?|[^.]{1,40}:", words) or not dice.without(words)
    return short and bool(caption or _DIRECTIONS.search(words))
