"""Where campaigns are kept, and which one was played last. Light enough for `--help` to import."""

import os
import re
import unicodedata
import zlib
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

LONGEST_NAME = 100
_MOST_BYTES = 220
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)")


class Failure(Exception):
    """A command cannot go on. The message says why, and what to do."""


def folder() -> Path:
    return Path(os.environ.get("GMTALK_HOME") or user_data_path("gmtalk", appauthor=False))


def expanded(path: str | Path) -> Path:
    """Unlike pathlib's, this leaves an unknown "~name" as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def path_of(campaign: str | os.PathLike[str]) -> Path:
    name = os.fspath(campaign)
    if name.isprintable() and name.lower().endswith(".db"):
        return expanded(name)
    name = unicodedata.normalize("NFC", name.strip())
    # A campaign that exists opens, even under a name that a new one may not have.
    if same := next((path for path in kept() if _plain(path.stem) == _plain(name)), None):
        return same
    unfit = any(char in '/\\:*?"<>|' or not char.isprintable() for char in name)
    if unfit or not name or name.startswith(".") or len(name) > LONGEST_NAME:
        raise Failure(
            f"{name!r} cannot be a campaign's name. Use up to {LONGEST_NAME} letters, digits and "
            "spaces, or a path ending in .db."
        )
    if _RESERVED.match(name):
        raise Failure(f"Windows reserves the name {name!r}. Choose another for the campaign.")
    return folder() / f"{_file_name(name)}.db"


def _plain(name: str) -> str:
    return _file_name(unicodedata.normalize("NFC", name.casefold())).casefold()


def _file_name(name: str) -> str:
    """File systems count bytes, so a long name in a wide script is cut, and kept distinct."""
    if len(spelt := name.encode(errors="replace")) <= _MOST_BYTES:
        return name
    mark = zlib.crc32(name.casefold().encode(errors="replace"))
    return f"{spelt[: _MOST_BYTES - 9].decode(errors='ignore')}-{mark:08x}"


def existing(campaign: str) -> Path:
    path = path_of(campaign)
    if not path.is_file():
        raise Failure(f"There is no campaign at {path}. “gmtalk list” shows those that there are.")
    return path


def kept() -> list[Path]:
    with suppress(OSError):
        return sorted(path for path in folder().glob("*.db") if path.is_file())
    return []


def last() -> Path | None:
    with suppress(OSError, ValueError):
        path = Path((folder() / "last").read_text("utf-8"))
        return path if path.is_file() else None
    return None


def remember(path: Path) -> None:
    # Play goes on without it: the data folder may be unwritable while the campaign is not.
    with suppress(OSError, ValueError):
        folder().mkdir(parents=True, exist_ok=True)
        (folder() / "last").write_text(str(path.absolute()), "utf-8")
