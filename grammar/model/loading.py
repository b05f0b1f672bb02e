"""Finding the encoder, fetching it the first time, and loading it without holding up play."""

import hashlib
import logging
import os
import sys
import threading
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grammar.model.masking import Token
from grammar.model.opinion import Opinion

if TYPE_CHECKING:
    from grammar.model.encoder import Encoder

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# The adapter fits these files and no others.
SHA256 = {
    "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
}
MEGABYTES, SECONDS_TO_ANSWER = 91, 3.5


class Unavailable(Exception):
    """Why there is no encoder, as the start of a sentence."""


def _to_stderr(news: str) -> None:
    print(news, file=sys.stderr, flush=True)


class Loader:
    """Stands in for the encoder. A line waits for it, unless the prompt has started it."""

    def __init__(self, setting: str) -> None:
        self.setting = setting
        self.fetched: float | None = None  # the share so far, while it is being downloaded
        self._tell: Callable[[str], None] = _to_stderr
        self.at_the_prompt = False
        self._encoder: Encoder | None = None
        self._thread = threading.Thread(target=self._load, daemon=True)
        self._starting, self._from_disk_done = threading.Lock(), threading.Event()

    def start(self, tell: Callable[[str], None] | None = None) -> None:
        """With `tell`, news goes there, and lines are read without the model during a download."""
        with self._starting:
            if tell:
                self._tell, self.at_the_prompt = tell, True
            if self._thread.ident is None:
                self._thread.start()

    @property
    def busy(self) -> bool:
        return self._thread.is_alive()

    def encoder(self) -> "Encoder | None":
        self.start()
        self._from_disk_done.wait() if self.at_the_prompt else self._thread.join()
        return self._encoder

    def opinion(self, tokens: Sequence[Token]) -> Opinion | None:
        encoder = self.encoder()
        return encoder.opinion(tokens) if encoder else None

    def folder(self) -> Path:
        folder = Path(self.setting).expanduser() if self.setting else _cached() or self._fetch()
        for name, digest in SHA256.items():
            if not (folder / name).is_file():
                raise Unavailable(f"{folder} has no {name}")
            with (folder / name).open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                    raise Unavailable(f"{folder / name} is not the one from {ENCODER} that fits")
        return folder

    def _load(self) -> None:
        try:
            folder = self.folder()
            from grammar.model.encoder import Encoder

            self._encoder = Encoder(folder)
        except Exception as error:
            logging.getLogger("gmtalk").exception("loading the model")
            plain = isinstance(error, Unavailable)
            why = error if plain else f"The model could not be loaded ({type(error).__name__})"
            self._tell(f"{why}, so lines are read by the grammar alone.")
        finally:
            self.fetched = None
            self._from_disk_done.set()

    def _fetch(self) -> Path:
        self._from_disk_done.set()
        from huggingface_hub import hf_hub_download

        if not _hub_answers():
            raise Unavailable("The model hub cannot be reached")
        self.fetched = 0
        self._tell(f"Downloading the reading model, once: {ENCODER}, {MEGABYTES} MB.")
        bar = _reporting(self) if self.at_the_prompt else None
        paths = [hf_hub_download(ENCODER, name, tqdm_class=bar) for name in SHA256]
        return Path(paths[0]).parent


def _cached() -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    # Its warnings would land in the middle of play.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    paths = [try_to_load_from_cache(ENCODER, name) for name in SHA256]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def _hub_answers() -> bool:
    """The client retries for a long time, and no timeout covers looking up a name."""
    from huggingface_hub import constants, get_session

    answered: list[object] = []

    def knock() -> None:
        try:
            answered.append(get_session().head(constants.ENDPOINT, timeout=SECONDS_TO_ANSWER))
        except Exception:
            logging.getLogger("gmtalk").exception("reaching the hub")

    knocking = threading.Thread(target=knock, daemon=True)
    knocking.start()
    knocking.join(SECONDS_TO_ANSWER)
    return bool(answered)


def _reporting(loader: Loader) -> Any:
    from huggingface_hub.utils.tqdm import tqdm

    class Unseen(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            loader.fetched = min(1, (loader.fetched or 0) + (n or 0) / (MEGABYTES * 1e6))

    return Unseen


_loader = cache(Loader)


def wanted() -> Loader | None:
    """The program's one loader, unless GMTALK_MODEL is "off"."""
    setting = os.environ.get("GMTALK_MODEL", "")
    return None if setting.lower() == "off" else _loader(setting)
