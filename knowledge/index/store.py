"""Qdrant, embedded or on a server: one collection for each generation, and the live alias."""

import ctypes
import hashlib
import json
import logging
import pickle
import platform
import shutil
import sqlite3
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

from knowledge.errors import CopomError
from knowledge.index.vector_cache import Vectors

if TYPE_CHECKING:
    from qdrant_client import QdrantClient

log = logging.getLogger(__name__)

_BATCH = 256
_TIMEOUT_SECONDS = 120  # on a busy server, making a collection outlasts the client's own 5
_QUERY_SECONDS = 10
_GLANCE_SECONDS = 3  # for the alias, on which every question waits
_ALIAS_FRESH_SECONDS = 2
_OUTAGE_PAUSE_SECONDS = 30


class StoredPoint(NamedTuple):
    id: int
    document: int
    dense: Vectors | None


class VectorStore:
    """Importing and opening Qdrant takes seconds, so it happens at the first real need."""

    def __init__(self, folder: Path, url: str | None, api_key: str | None) -> None:
        self.embedded = url is None
        self._folder, self._url, self._api_key = folder, url, api_key
        # A generation's documents are in the data folder, so each folder has its own alias on a
        # server that several share.
        owner = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:8]
        self._prefix = "copom-" if self.embedded else f"copom-{owner}-"
        self._alias = self._prefix + "live"
        self._note = folder.with_name("last-alias")
        self._lock = threading.RLock()
        self._client: QdrantClient | None = None
        self._glance: QdrantClient | None = None  # the same, with less patience
        self._glancing = threading.Lock()
        self._last_seen: str | None = None  # a server's alias
        self._next_glance = 0.0

    def live(self) -> str | None:
        """The generation that the alias names."""
        if self.embedded:
            collection = self._meta().get("aliases", {}).get(self._alias)
        else:
            collection = self._alias_on_server()
        return collection.removeprefix(self._prefix) if collection else None

    def make_live(self, generation: str) -> None:
        from qdrant_client import models

        name = self._prefix + generation
        alias = models.CreateAlias(collection_name=name, alias_name=self._alias)
        with self._glancing, self._lock, self._qdrant() as client:
            self._next_glance = 0
            # This overwrites. A server would not make a deletion and a creation one step.
            client.update_collection_aliases([models.CreateAliasOperation(create_alias=alias)])
            if not self.embedded:
                self._saw(name)

    def count(self, generation: str) -> int:
        name = self._prefix + generation
        with self._qdrant() as client:
            return client.count(name).count if client.collection_exists(name) else 0

    def fill(self, generation: str, dimensions: int, points: Iterable[StoredPoint]) -> None:
        from qdrant_client import models

        name = self._prefix + generation
        with self._lock, self._qdrant() as client:
            if not client.collection_exists(name):
                # The vectors are near unit length, and embedded cosine is ten times slower.
                dense = models.VectorParams(size=dimensions, distance=models.Distance.DOT)
                client.create_collection(name, vectors_config={"dense": dense})
            if not self.embedded:  # also where an earlier fill was cut short of this
                client.create_payload_index(name, "document", models.PayloadSchemaType.INTEGER)
        if self.embedded:
            _load_embedded(client, name, points)
            _return_freed_memory()
            return

        def struct(point: StoredPoint) -> models.PointStruct:
            vector: dict[str, Any] = {} if point.dense is None else {"dense": point.dense.tolist()}
            return models.PointStruct(
                id=point.id, vector=vector, payload={"document": point.document}
            )

        structs = map(struct, points)
        while batch := list(islice(structs, _BATCH)):
            with self._qdrant() as client:
                client.upsert(name, batch)

    def nearest(
        self, generation: str, vector: Vectors, documents: Collection[int] | None, limit: int
    ) -> list[int]:
        """The points closest to a vector, the closest first."""
        from qdrant_client import models

        scope = None
        if documents is not None:
            among = models.MatchAny(any=list(documents))
            scope = models.Filter(must=[models.FieldCondition(key="document", match=among)])
        # A server's graph of neighbours is built at random, and would vary the replies.
        exact = None if self.embedded else models.SearchParams(exact=True)
        # Given Python's floats, embedded Qdrant would first copy every vector as doubles.
        numbers = list(vector) if self.embedded else vector.tolist()
        with self._qdrant() as client:
            found = client.query_points(
                self._prefix + generation,
                models.NearestQuery.model_construct(nearest=numbers),
                using="dense",
                query_filter=scope,
                search_params=exact,
                limit=limit,
                with_payload=False,
                timeout=_QUERY_SECONDS,
            )
        # A server leaves the order of equal scores to chance.
        ranked = sorted(((point.score, int(str(point.id))) for point in found.points), reverse=True)
        return [point for _, point in ranked]

    def keep_only(self, generations: Collection[str]) -> None:
        """Drop every other collection of ours. With nothing to drop, Qdrant stays unopened."""
        if self.embedded:
            names = list(self._meta().get("collections", ()))
        else:
            with self._qdrant() as client:
                names = [collection.name for collection in client.get_collections().collections]
        for name in names:
            if name.startswith(self._prefix) and name.removeprefix(self._prefix) not in generations:
                with self._lock, self._qdrant() as client:
                    client.delete_collection(name)
                _return_freed_memory()

    def close(self) -> None:
        with self._lock:
            for client in filter(None, (self._client, self._glance)):
                client.close()
            self._client = self._glance = None

    def _alias_on_server(self) -> str | None:
        """While the server is down, the alias as last seen: only a wide search needs the server.

        That is still true, since only the process that holds the data folder moves its alias.
        """
        with self._glancing:
            if time.monotonic() < self._next_glance:
                return self._last_seen
            try:
                glance = self._glance or connect(str(self._url), self._api_key, _GLANCE_SECONDS)
                self._glance = glance
                with self._failing_plainly():
                    aliases = {
                        a.alias_name: a.collection_name for a in glance.get_aliases().aliases
                    }
            except CopomError as error:
                with suppress(OSError):
                    self._last_seen = self._last_seen or self._note.read_text()
                if not self._last_seen:
                    raise
                log.warning("%s", error)
                self._next_glance = time.monotonic() + _OUTAGE_PAUSE_SECONDS
            else:
                self._saw(aliases.get(self._alias))
            return self._last_seen

    def _saw(self, collection: str | None) -> None:
        if collection != self._last_seen:
            with suppress(OSError):  # the note only serves a start during an outage
                self._note.write_text(collection or "")
        self._last_seen = collection
        self._next_glance = time.monotonic() + _ALIAS_FRESH_SECONDS

    def _meta(self) -> dict[str, Any]:
        """Embedded Qdrant's own record of its collections and aliases, which it replaces whole.

        Reading it spares a question about a named meeting the load of every vector.
        """
        try:
            meta = json.loads((self._folder / "meta.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        return meta if isinstance(meta, dict) else {}

    @contextmanager
    def _qdrant(self) -> Iterator["QdrantClient"]:
        with self._failing_plainly():
            with self._lock:
                if (client := self._client) is None:
                    client = self._client = self._open()
            yield client

    @contextmanager
    def _failing_plainly(self) -> Iterator[None]:
        from qdrant_client.http.exceptions import ApiException

        try:
            yield
        except ApiException as error:
            raise CopomError(
                f"Qdrant failed ({type(error).__name__}): "
                "check the server, COPOM_QDRANT_URL and COPOM_QDRANT_API_KEY."
            ) from error
        except (OSError, sqlite3.Error) as error:
            raise CopomError(f"Can't write the index in {self._folder}: {error}.") from error

    def _open(self) -> "QdrantClient":
        from qdrant_client import QdrantClient

        if self._url:
            return connect(self._url, self._api_key, _TIMEOUT_SECONDS)
        if self._meta().keys().isdisjoint({"collections", "aliases"}):
            shutil.rmtree(self._folder, ignore_errors=True)
        try:
            return QdrantClient(path=str(self._folder))
        except (sqlite3.DatabaseError, pickle.PickleError, EOFError, ValueError, TypeError):
            # The alias survives, and each collection is filled from its archive when used.
            log.warning("The vectors in %s are damaged, and will be restored", self._folder)
            shutil.rmtree(self._folder / "collection")
            return QdrantClient(path=str(self._folder))


def connect(url: str, api_key: str | None, timeout: int) -> "QdrantClient":
    """A client of the server. A URL that names no port means Qdrant's, 6333."""
    from qdrant_client import QdrantClient

    return QdrantClient(url, api_key=api_key, timeout=timeout, check_compatibility=False)


def _load_embedded(client: Any, name: str, points: Iterable[StoredPoint]) -> None:
    """Give embedded Qdrant the points as its own file would, all at once, and in memory only.

    Its `upsert` commits each point and copies its arrays for each, which takes quadratic time, and
    its file would only repeat the archive. It has no public way to do this.
    """
    from qdrant_client.local.local_collection import LocalCollection

    collections = client._client.collections
    stored = (SimpleNamespace(id=p.id, vector={"dense": p.dense}, payload=None) for p in points)
    loaded: Any = LocalCollection(collections[name].config)
    loaded.storage = SimpleNamespace(load=lambda: stored)
    loaded.load_vectors()
    loaded.storage = None
    collections[name].close()
    collections[name] = loaded


def _return_freed_memory() -> None:
    """glibc keeps for each thread what it freed: tens of megabytes after a fill or a drop."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
