"""From a model's setting (a name, or a folder) to the model, loaded by fastembed."""

import hashlib
import json
import logging
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from knowledge.errors import CopomError
from knowledge.index.conversion import MODEL_FILE, convert_once

if TYPE_CHECKING:
    from fastembed import TextEmbedding
    from fastembed.rerank.cross_encoder import TextCrossEncoder

log = logging.getLogger(__name__)

_Encoder = TypeVar("_Encoder", "TextEmbedding", "TextCrossEncoder")

# Some hub mirrors carry only the safetensors of these, and what we test must be what runs.
_CONVERTED = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/all-MiniLM-L6-v2",
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
)
_FORMAT = 1  # raise it when conversion changes: models and vectors are then made again

_registry_lock = threading.Lock()  # fastembed's list of models belongs to the whole process


def identity(model: str) -> str:
    """The model's name; for a folder, with a mark that changes when its weights do."""
    folder = Path(model)
    if not folder.is_dir():
        return model
    files = [file.stat() for file in sorted(folder.glob("model.*"))]
    return f"{folder.resolve()}@{_digest([(file.st_size, file.st_mtime_ns) for file in files])}"


def cache_name(model: str) -> str:
    """A file name for what is derived from the model."""
    return f"{Path(model).name}-{_digest(identity(model))}-v{_FORMAT}"


def load_embedder(model: str, cache_dir: Path) -> "TextEmbedding":
    from fastembed import TextEmbedding

    return _load(TextEmbedding, model, cache_dir)


def load_reranker(model: str, cache_dir: Path) -> "TextCrossEncoder":
    from fastembed.rerank.cross_encoder import TextCrossEncoder

    return _load(TextCrossEncoder, model, cache_dir)


def is_sound(model: str, cache_dir: Path) -> bool | None:
    """Whether the model's files load, changing nothing. None if they are yet to be fetched."""
    from fastembed import TextEmbedding  # either kind reads the same files

    folder = _onnx_folder(model, cache_dir)
    if folder is None or not folder.exists():
        return None
    try:
        _load_folder(TextEmbedding, folder, cache_dir)
    except CopomError:
        return False
    return True


def _load(kind: type[_Encoder], model: str, cache_dir: Path) -> _Encoder:
    if (folder := _onnx_folder(model, cache_dir)) is None:
        with _loading(model):
            return _open(kind, model, cache_dir)
    if folder == Path(model):
        return _load_folder(kind, folder, cache_dir)
    if folder.exists():
        try:
            return _load_folder(kind, folder, cache_dir)
        except CopomError:
            log.warning("The model in %s is damaged, and will be made again.", folder)
            shutil.rmtree(folder, ignore_errors=True)
    convert_once(model, folder)
    return _load_folder(kind, folder, cache_dir)


def _onnx_folder(model: str, cache_dir: Path) -> Path | None:
    """Where the model is loaded from, or None if fetching it is fastembed's job."""
    if (Path(model) / MODEL_FILE).is_file():
        return Path(model)
    if model not in _CONVERTED and not Path(model).is_dir():
        return None
    return cache_dir / "models" / cache_name(model)


def _load_folder(kind: type[_Encoder], folder: Path, cache_dir: Path) -> _Encoder:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    name = f"copom/{_digest(identity(str(folder)))}"
    description: dict[str, Any] = {"sources": ModelSource(hf=name), "model_file": MODEL_FILE}
    with _loading(str(folder)):
        if kind is TextEmbedding:
            size = json.loads((folder / "config.json").read_bytes())["hidden_size"]
            description |= {"pooling": PoolingType.MEAN, "normalization": True, "dim": size}
        with _registry_lock:
            if name not in (known["model"] for known in kind.list_supported_models()):
                kind.add_custom_model(name, **description)
        return _open(kind, name, cache_dir, specific_model_path=str(folder))


def _open(kind: type[_Encoder], name: str, cache_dir: Path, **options: Any) -> _Encoder:
    # One thread a run: ONNX Runtime's own threads spin while they wait, and starve the bot's.
    return kind(name, cache_dir=str(cache_dir / "fastembed"), threads=1, **options)


@contextmanager
def _loading(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime's and the tokeniser's errors share no other base
        raise CopomError(
            f"Could not load the model {model} ({type(error).__name__}): name a sound folder, or a "
            "model in fastembed's list, in COPOM_EMBEDDING_MODEL and COPOM_RERANK_MODEL."
        ) from error


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
