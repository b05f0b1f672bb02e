"""The tables of a campaign file. JSON columns hold the records that rules/ defines."""

from secrets import token_hex

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

APPLICATION_ID = 0x676D746B  # "gmtk"

LIVE = "live"
UNDONE = "undone"  # /redo can bring it back
DROPPED = "dropped"  # undone, and then played past
META = "meta"  # the record of an undo or redo itself

SEARCH_INDEX = (
    "CREATE VIRTUAL TABLE said USING fts5(words, who, "
    "tokenize = 'porter unicode61 remove_diacritics 2')"
)
CONCEALED = """instr(data, '"concealed":true')"""
CONCEALED_INDEX = f"CREATE INDEX step_concealed ON step (line) WHERE {CONCEALED}"


def new_generation() -> str:
    return token_hex(8)


class CampaignRow(SQLModel, table=True):
    __tablename__ = "campaign"

    id: int = Field(default=1, primary_key=True)
    title: str
    system: str
    seed: str  # text, since a seed may be wider than SQLite's integers
    created: str
    stamp: int = 0  # rises with every write, so that a terminal can tell that it is behind
    question: str | None = None
    generation: str = Field(default_factory=new_generation)  # stamps of two cannot be compared


class RecordRow(SQLModel, table=True):
    """One part of the current state: a character, the stage, the house rules and so on."""

    __tablename__ = "record"

    key: str = Field(primary_key=True)
    data: str | None
    stamp: int = Field(index=True)


class LineRow(SQLModel, table=True):
    __tablename__ = "line"
    __table_args__ = (Index("line_standing", "standing", "id"), Index("line_session", "session"))

    id: int = Field(primary_key=True)
    text: str
    status: str
    standing: str
    session: int
    scene: int
    time: str
    secret: bool = False
    revises: int | None = None  # the earliest line that this one revised, undid or redid
    before: str = "{}"  # the records that it changed
    after: str = "{}"


class StepRow(SQLModel, table=True):
    """One version of a resolved action. The newest that a live line wrote is the one in force."""

    __tablename__ = "step"

    line: int = Field(primary_key=True)
    position: int = Field(primary_key=True)
    written_by: int = Field(primary_key=True, index=True)
    data: str
