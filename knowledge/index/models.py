"""From a model's setting (a name, or a folder) to the model, loaded by fastembed."""

import hashlib
import json
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from knowledge.errors import CopomError
from knowledge.index.conversion import MODEL_FILE, convert_once

if TYPE_CHECKING:
    from fastembed import TextEmbedding
    from fastembed.rerank.cross_encoder import TextCrossEncoder

Model = TypeVar("Model", "TextEmbedding", "TextCrossEncoder")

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
    from fastembed.common.model_description import PoolingType

    if (folder := _onnx_folder(model, cache_dir)) is None:
        return _load_listed(TextEmbedding, model, cache_dir)
    size = json.loads((folder / "config.json").read_bytes())["hidden_size"]
    return _load_folder(
        TextEmbedding, folder, cache_dir, pooling=PoolingType.MEAN, normalization=True, dim=size
    )


def load_reranker(model: str, cache_dir: Path) -> "TextCrossEncoder":
    from fastembed.rerank.cross_encoder import TextCrossEncoder

    if (folder := _onnx_folder(model, cache_dir)) is None:
        return _load_listed(TextCrossEncoder, model, cache_dir)
    return _load_folder(TextCrossEncoder, folder, cache_dir)


def _onnx_folder(model: str, cache_dir: Path) -> Path | None:
    """Where the model is ready to load, or None if fetching it is fastembed's job."""
    if (Path(model) / MODEL_FILE).is_file():
        return Path(model)
    if model not in _CONVERTED and not Path(model).is_dir():
        return None
    folder = cache_dir / "models" / cache_name(model)
    convert_once(model, folder)
    return folder


def _load_folder(kind: type[Model], folder: Path, cache_dir: Path, **description: Any) -> Model:
    from fastembed.common.model_description import ModelSource

    name = f"copom/{_digest(identity(str(folder)))}"
    with _registry_lock:
        if name not in (known["model"] for known in kind.list_supported_models()):
            kind.add_custom_model(
                name, sources=ModelSource(hf=name), model_file=MODEL_FILE, **description
            )
    return _load_listed(kind, name, cache_dir, specific_model_path=str(folder))


def _load_listed(kind: type[Model], name: str, cache_dir: Path, **options: Any) -> Model:
    try:
        # One thread a run: ONNX Runtime's own threads spin while they wait, and starve the bot's.
        return kind(name, cache_dir=str(cache_dir / "fastembed"), threads=1, **options)
    except ValueError as error:
        raise CopomError(
            f"Could not load the model {name}: name a folder, or a model in fastembed's list that "
            "can be downloaded, in COPOM_EMBEDDING_MODEL and COPOM_RERANK_MODEL."
        ) from error


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
