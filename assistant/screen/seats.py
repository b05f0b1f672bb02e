"""Who may see the page and who plays whom. It is kept outside the campaign, which people share."""

import os
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path

from pydantic import TypeAdapter

from assistant import campaigns
from rules.core.characters import Who

USUAL_PORT = 8642


def unguessable() -> str:
    return secrets.token_urlsafe(16)


@dataclass
class Seat:
    who: Who
    sent: list[str] = field(default_factory=list)  # its last lines' ids, so that none plays twice


@dataclass
class Seating:
    key: str = field(default_factory=unguessable)
    port: int = USUAL_PORT
    approving: bool = False  # every line waits for the GM
    seats: dict[str, Seat] = field(default_factory=dict)  # by the cookie of a player's browser


_FORMAT = TypeAdapter(Seating)


def file_for(campaign: Path, created: str) -> Path:
    name = blake2b(os.fsencode(campaign.resolve()) + created.encode(), digest_size=8).hexdigest()
    return campaigns.folder() / "screens" / f"{name}.json"


def load(file: Path) -> Seating:
    """Without its file there is a new address, and the players are confirmed again."""
    with suppress(OSError, ValueError):
        return _FORMAT.validate_json(file.read_bytes())
    return Seating()


def save(file: Path, seating: Seating) -> None:
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_bytes(_FORMAT.dump_json(seating))
    except OSError:
        with suppress(OSError):
            file.unlink()  # or an old key, or a removed player, would come back
