"""Markdown, plain text and BBCode: the same layout, each in its own marks."""

import re
from collections.abc import Iterator

from assistant.audience.blocks import Deed, Heading, Prose
from assistant.audience.view import View
from rules.core.telling import Told

_MARKDOWN = re.compile(
    r"[\\`*_\[\]<>|~#$^]|&(?=#?\w+;)|(?<==)=|=(?==)|(?<=%)%|%(?=%)|^[-+=]|(?<=:):"
)
_URL = re.compile(r"""\b(https?://[^\s<>"`]*[^\s<>"`.,;:!?'”’)\]])""")
_NUMBERED = re.compile(r"^(\d+)([.)])")
_BBCODE = re.compile(r"\[(?=/|\*|[A-Za-z])")


def markdown_text(text: str) -> str:
    """A backslash would spoil an address, so each stands in angle brackets, which need none."""
    pieces = _URL.split(text.strip())
    escaped = (
        f"<{piece}>" if place % 2 else _MARKDOWN.sub(r"\\\g<0>", piece)
        for place, piece in enumerate(pieces)
    )
    return _NUMBERED.sub(r"\1\\\2", "".join(escaped))


class Plain:
    def text(self, text: str) -> str:
        return text

    def heading(self, level: int, text: str) -> str:
        return f"{text}\n{'=-.'[level - 1] * min(len(text), 78)}"

    def strong(self, text: str) -> str:
        return text

    def slanted(self, text: str) -> str:
        return text

    def told(self, told: Told) -> str:
        return self.text(told.text) + (
            f": {self.strong(self.text(told.verdict))}" if told.verdict else ""
        )

    def quoted(self, lines: list[str]) -> str:
        return "\n".join(f"    {line}" for line in lines)

    def _prose(self, prose: Prose) -> str:
        text = self.text(prose.text)
        if prose.style == "aside":
            return self.slanted(f"(Out of character: {text})")
        if prose.speaker and prose.said != prose.text:
            return f"{self.strong(self.text(prose.speaker) + ':')} {self.text(prose.said)}"
        return text

    def _deed(self, deed: Deed) -> str:
        lines = self.quoted([self.told(told) for told in deed.lines])
        return f"{self.slanted(self.text(deed.text))}\n{lines}" if deed.text else lines

    def write(self, view: View) -> Iterator[str]:
        yield (
            f"{self.heading(1, self.text(view.title))}\n\n"
            f"{self.slanted(self.text(view.system.credit))}\n"
        )
        for block in view.blocks():
            if isinstance(block, Heading):
                date = f"\n\n{self.slanted(block.date)}" if block.part == "Session" else ""
                yield (
                    f"\n{self.heading(2 + (block.part == 'Scene'), self.text(str(block)))}{date}\n"
                )
            else:
                body = self._prose(block) if isinstance(block, Prose) else self._deed(block)
                mark = self.strong("Secret:") + (
                    "\n" if isinstance(block, Deed) and not block.text else " "
                )
                yield f"\n{mark * block.secret}{body}\n"
        if story := view.story():
            yield (
                f"\n{self.heading(2, 'Threads and clocks')}\n\n"
                f"{self.quoted([self.text(line) for line in story])}\n"
            )
        for count, line in enumerate(view.places()):
            yield f"\n{self.heading(2, 'The world')}\n" * (not count) + f"\n{self.text(line)}\n"
        for count, (one, lines) in enumerate(view.sheets()):
            yield f"\n{self.heading(2, 'Characters')}\n" * (not count)
            yield (
                f"\n{self.heading(3, self.text(one.name))}\n\n"
                f"{self.quoted([self.row(told) for told in lines])}\n"
            )

    def row(self, told: Told) -> str:
        return self.text(told.text)


class Markdown(Plain):
    def text(self, text: str) -> str:
        return markdown_text(text)

    def heading(self, level: int, text: str) -> str:
        return f"{'#' * level} {text}"

    def strong(self, text: str) -> str:
        return f"**{text}**"

    def slanted(self, text: str) -> str:
        return f"*{text}*"

    def told(self, told: Told) -> str:
        if told.role != "roll" or "`" in told.text or " = " not in told.text:
            return super().told(told)
        return f"`{told.text}`" + (
            f" {self.strong(self.text(told.verdict))}" if told.verdict else ""
        )

    def quoted(self, lines: list[str]) -> str:
        return "  \n".join(f"> {line}" for line in lines)

    def row(self, told: Told) -> str:
        return self.text(re.sub(r"^(\w+(?: Self)?)  +", r"\1: ", told.text))


class BBCode(Plain):
    def text(self, text: str) -> str:
        # Forums have no escape for a tag, so its bracket becomes the full-width one.
        return _BBCODE.sub("［", text)

    def heading(self, level: int, text: str) -> str:
        return f"[b][u]{text}[/u][/b]" if level < 3 else f"[b]{text}[/b]"

    def strong(self, text: str) -> str:
        return f"[b]{text}[/b]"

    def slanted(self, text: str) -> str:
        return f"[i]{text}[/i]"

    def quoted(self, lines: list[str]) -> str:
        return "[quote]" + "\n".join(lines) + "[/quote]"
