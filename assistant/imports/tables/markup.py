"""An entry without its Markdown or HTML. Links are kept as [[target|label]], for `naming`."""

import re
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from assistant.imports.tables.drafts import LONGEST_ENTRY
from assistant.text import harmless

_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_BREAKS = re.compile(r"(?i)</?(?:br|p|div|li|[uo]l|h[1-6r]|t[dhr]|table|tbody|blockquote)\b")
_STYLES = re.compile(r"(?i)<!--|</?(?:[abius]|em|strong|span|su[bp]|small|mark|img|code|font)\b")


def bare(cell: str) -> str:
    """For text that is not Markdown, though it may have been copied from some."""
    text = " ".join(harmless(cell).split())
    wrapped = re.fullmatch(r"(\*{1,3}|_{1,2}|`)([^*_`]+)\1", text)
    return wrapped[2].strip() if wrapped else text


def _code(text: str) -> str:
    """Obsidian's Dice Roller: `dice: 1d4`, `dice: [[Note#^id]]` or `dice: #tag|link`."""
    if not (roller := re.fullmatch(r"\s*dice[-+\w]*:\s*(.*?)\s*", text)):
        return text
    if link := re.fullmatch(
        r"([1-9]\d?)?d?\d*\s*\[\[([^\[\]|]*)[^\[\]]*\]\](?:\|(.*))?", roller[1]
    ):
        column = f"::{link[3]}" if link[3] else ""
        return ", ".join([f"[[{link[2]}{column}]]"] * int(link[1] or 1))
    asked = roller[1].partition("|")[0]
    return f"[[tag:{asked}|a note tagged {asked}]]" if asked.startswith("#") else asked


def _piece(token: Token) -> str:
    match token.type:
        case "code_inline":
            return _code(token.content)
        case "html_inline" if _STYLES.match(token.content):
            return ""
        case "html_inline" if _BREAKS.match(token.content):
            return " "
        case "softbreak" | "hardbreak":
            return " "
        case "link_open":
            return f"[[link:{unquote(str(token.attrs['href']))}|"
        case "link_close":
            return "]]"
    return token.content


def plain(text: str) -> str:
    if len(text) > 4 * LONGEST_ENTRY or not re.search(r"[*_`<\[&~\\]", text):
        return bare(text)
    text = re.sub(r"(?<=\d)\*(?=\d)", r"\\*", text)  # "2d6*10" opens no italics
    text = re.sub(r"!\[\[[^\[\]]*\.(?:png|jpe?g|webp|gif|svg)[^\[\]]*\]\]", "", text)
    [inline] = _INLINE.parseInline(text)
    return " ".join(harmless("".join(map(_piece, inline.children or ()))).split())
