"""A publisher's safetensors, converted once to a folder that fastembed loads."""

import json
import logging
import shutil
import tempfile
from pathlib import Path
from typing import Any

from filelock import FileLock

from knowledge.errors import CopomError

MODEL_FILE = "model.onnx"

_WEIGHTS_FILE = "model.safetensors"
_ARCHITECTURES = ("bert", "xlm-roberta")
_LAST_LATIN_LETTER = "ÿ"

log = logging.getLogger(__name__)


def convert_once(model: str, target: Path) -> None:
    """Fill `target` from a folder or a hub name. It appears whole or not at all."""
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if target.exists():
            return
        log.warning("Preparing the model %s; this happens once.", model)
        source = Path(model) if Path(model).is_dir() else _download(model)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, "model")
            draft.mkdir()
            _convert(source, draft)
            draft.rename(target)


def _download(model: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(model, allow_patterns=["*.json", _WEIGHTS_FILE]))
    except Exception as error:
        # The hub's client raises its own errors, the system's and those of its HTTP library.
        raise CopomError(
            f"Could not download the model {model} ({type(error).__name__}): check the connection "
            "to Hugging Face, or name a folder in COPOM_EMBEDDING_MODEL and COPOM_RERANK_MODEL."
        ) from error


def _convert(source: Path, target: Path) -> None:
    import onnx
    from safetensors import safe_open

    from knowledge.index.onnx_graph import encoder_graph

    for needed in (_WEIGHTS_FILE, "config.json", "tokenizer.json", "tokenizer_config.json"):
        if not (source / needed).is_file():
            raise CopomError(f"{source} is not a model's folder: it has no {needed}.")
    config = _read(source / "config.json")
    if config.get("model_type") not in _ARCHITECTURES:
        raise CopomError(f"{source} holds neither BERT nor XLM-RoBERTa: export it to {MODEL_FILE}.")

    with safe_open(source / _WEIGHTS_FILE, "numpy") as file:
        names = file.keys()
        weights = {
            name.removeprefix("roberta.").removeprefix("bert."): file.get_tensor(name)
            for name in names
        }
    tokenizer = _read(source / "tokenizer.json")
    if tokenizer["model"].get("type") == "Unigram":
        table = "embeddings.word_embeddings.weight"
        weights[table] = weights[table][_keep_latin_pieces(tokenizer)]

    onnx.save(encoder_graph(weights, config), target / MODEL_FILE)
    _write(target / "tokenizer.json", tokenizer)
    limits = _read(source / "tokenizer_config.json")
    if (trained := source / "sentence_bert_config.json").is_file():
        limits["model_max_length"] = _read(trained)["max_seq_length"]
    _write(target / "tokenizer_config.json", limits)
    shutil.copyfile(source / "config.json", target / "config.json")


def _keep_latin_pieces(tokenizer: dict[str, Any]) -> list[int]:
    """Drop the pieces of other scripts from the vocabulary, and return the old ids of the rest.

    Portuguese and English are split as before, and a loaded model takes 200 MB less.
    """
    vocabulary = tokenizer["model"]["vocab"]
    kept = [
        number
        for number, (piece, _) in enumerate(vocabulary)
        if not any(letter.isalpha() and letter > _LAST_LATIN_LETTER for letter in piece)
    ]
    tokenizer["model"]["vocab"] = [vocabulary[number] for number in kept]
    for token in tokenizer["added_tokens"]:
        token["id"] = kept.index(token["id"])
    return kept


def _read(path: Path) -> dict[str, Any]:
    contents: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    return contents


def _write(path: Path, contents: dict[str, Any]) -> None:
    path.write_text(json.dumps(contents), encoding="utf-8")
