"""Random tables as people keep them.

Each format's module gives drafts, most of them by way of `grids`. `naming` then makes tables of
all the drafts of one import, so that links can lead from file to file.
"""

import re
from pathlib import PurePath

from assistant.imports.tables import documents, markdown, plain
from assistant.imports.tables.drafts import Found

_MARKDOWN = re.compile(r"(?m)^#{1,6} +[^|,;\t\n]+$|^[ :|-]*(?:-[ :]*\||\|[ :]*-)[ :|-]*$")


def title_of(file: PurePath) -> str:
    return re.sub(r"[_-]", " ", file.stem).strip()


def read(text: str, file: PurePath) -> Found:
    """A file that holds tables and nothing else."""
    suffix, title = file.suffix.lower(), title_of(file)
    if suffix == ".json" or documents.is_json(text):
        return documents.read(text, title)
    if suffix not in (".csv", ".tsv") and _MARKDOWN.search(text):
        page = markdown.Page(text, title, dice_only=False)
        page.leave_out_the_rest()
        return page.found
    return plain.read(text, title, spreadsheet=suffix in (".csv", ".tsv"))
