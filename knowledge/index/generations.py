"""The generations of one data folder: which is live, and how they come and go."""

import datetime as dt
import secrets
import threading
from pathlib import Path
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout

from knowledge.errors import CopomError
from knowledge.index.archive import Archive, DamagedError
from knowledge.index.building import write_generation
from knowledge.index.encoders import Encoders
from knowledge.index.generation import Generation
from knowledge.index.store import VectorStore
from knowledge.progress import Progress, silent
from knowledge.sources.snapshot import Snapshot

KEPT = 3  # the live generation and its two ancestors


class Generations:
    """Any thread may read. One at a time may build, swap or prune."""

    def __init__(
        self,
        data_dir: Path,
        encoders: Encoders,
        *,
        qdrant_url: str | None = None,
        qdrant_api_key: str | None = None,
        source: str = "",
    ) -> None:
        """`source` names where new generations' data come from."""
        self.folder = data_dir / ("sample-index" if source == "sample" else "index")
        self.encoders, self._source = encoders, source
        self._archives = self.folder / "generations"
        self._store = VectorStore(self.folder / "qdrant", qdrant_url, qdrant_api_key)
        self._lock = threading.Lock()
        self._in_use: WeakValueDictionary[str, Generation] = WeakValueDictionary()
        self._live: Generation | None = None
        self.swapped = threading.Event()  # set by each swap, for one listener to clear
        self._owner = FileLock(self.folder / "lock", thread_local=False)
        try:
            self._archives.mkdir(parents=True, exist_ok=True)
            self._owner.acquire(blocking=False)
        except Timeout:
            raise CopomError(
                f"Another copom process is using {data_dir}: stop it, or change COPOM_DATA_DIR."
            ) from None
        except OSError as error:
            raise CopomError(f"Can't use {data_dir} ({error}): check COPOM_DATA_DIR.") from None

    def live(self) -> Generation | None:
        """What the alias names, unless its file is lost or its vectors are another model's."""
        self._live = generation = self.get(self._store.live())
        return generation if generation and generation.usable else None

    def live_id(self) -> str | None:
        """What the alias names, whatever its state."""
        return self._store.live()

    def get(self, name: str | None) -> Generation | None:
        """A generation that is still on disk, and readable."""
        if name is None:
            return None
        with self._lock:
            if (generation := self._in_use.get(name)) is None:
                try:
                    generation = self._open(name)
                except DamagedError:
                    return None
            return generation

    def build(
        self, snapshot: Snapshot, progress: Progress = silent, dense_from: int = 0
    ) -> Generation:
        """Make a candidate, which no question sees until `swap`.

        Meetings before `dense_from` get dense vectors only if those are already computed.
        """
        parent = self.get(self._store.live())
        if parent and parent.manifest.invented != snapshot.invented:
            raise CopomError(f"{self.folder} can't hold both the sample and real documents.")
        if not snapshot.documents:
            raise CopomError("The source holds no document: check COPOM_SOURCE.")
        self.prune()
        name = f"{dt.datetime.now(dt.UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        try:
            write_generation(
                self._path(name),
                snapshot,
                self.encoders,
                parent.archive if parent else None,
                dense_from,
                progress,
                self._source,
            )
        except OSError as error:
            raise CopomError(f"Can't write a generation in {self.folder}: {error}.") from error
        with self._lock:
            candidate = self._open(name)
        candidate.index.load(progress)
        return candidate

    def swap(self, generation: Generation) -> None:
        """Move the alias. Questions already under way finish on the generation they began with."""
        generation.index.load()
        self._store.make_live(generation.id)
        self._live = generation
        self.swapped.set()

    def previous(self) -> Generation | None:
        """What was live before the live one, if it can serve again."""
        live = self.get(self._store.live())
        parent = live and self.get(live.manifest.parent)
        return parent if parent and parent.usable and parent.archive.is_whole() else None

    def prune(self) -> None:
        """Delete what is neither live, nor a recent ancestor of it, nor in use."""
        live = self._store.live()
        with self._lock:
            needed = {*self._in_use, *([live] if live else [])}
        kept = needed | self._lineage(live)
        # Embedded Qdrant holds every collection in memory, so there an ancestor keeps only its
        # archive, from which a rollback fills the collection again.
        self._store.keep_only(needed if self._store.embedded else kept)
        self._archives.mkdir(parents=True, exist_ok=True)  # it may have been deleted by hand
        for path in self._archives.iterdir():
            if path.stem not in kept:
                path.unlink()

    def close(self) -> None:
        self._store.close()
        self._owner.release()

    def _open(self, name: str) -> Generation:
        archive = Archive(self._path(name))
        if live := self._live:
            archive.share(live.archive)
        generation = self._in_use[name] = Generation(archive, self._store, self.encoders)
        return generation

    def _lineage(self, name: str | None) -> set[str]:
        lineage: set[str] = set()
        while len(lineage) < KEPT and (generation := self.get(name)):
            lineage.add(generation.id)
            name = generation.manifest.parent
        return lineage

    def _path(self, name: str) -> Path:
        return self._archives / f"{name}.zip"
