import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors.numpy import save_file

from knowledge.errors import CopomError
from knowledge.index import conversion
from knowledge.index.encoders import Encoders
from knowledge.index.models import is_sound

QUESTION = "Por que os alimentos ficarão mais baratos?"
TEXTS = [
    "A safra recorde de mandioca deve aliviar os preços dos alimentos no segundo semestre.",
    "O crédito às famílias encolheu pelo terceiro mês, e a inadimplência chegou a 4,7%.",
    "Freight costs rose sharply after the storm.",
    "Os alimentos ficarão mais baratos porque a colheita foi farta.",
]


def test_embeddings_agree_with_sentence_transformers(encoders):
    # The figures are those of sentence-transformers 6.3.0, in float32.
    question = encoders.embed_query(QUESTION)
    similarities = [encoders.embed_query(text) @ question for text in TEXTS]

    assert question[:6] == pytest.approx([0.021, 0.018, 0.055, 0.046, 0.050, -0.034], abs=0.01)
    assert similarities == pytest.approx([0.479, 0.102, 0.150, 0.732], abs=0.03)


def test_reranking_agrees_with_sentence_transformers(encoders):
    assert encoders.rerank(QUESTION, TEXTS) == pytest.approx([-5.19, -7.53, -7.32, 10.08], abs=0.5)


def test_a_score_does_not_depend_on_the_texts_beside_it(encoders):
    assert encoders.rerank(QUESTION, TEXTS[:1]) == encoders.rerank(QUESTION, TEXTS)[:1]


def tiny_model(folder, seed=0):
    """A one-layer BERT with random weights, laid out as a publisher's."""
    size, pieces = 8, ["[PAD]", "[UNK]", "juros", "safra", "alta"]
    shapes = {
        "embeddings.word_embeddings": (len(pieces), size),
        "embeddings.position_embeddings": (16, size),
        "embeddings.token_type_embeddings": (2, size),
        "embeddings.LayerNorm": (size,),
    }
    for part in ("attention.output", "output"):
        shapes[f"encoder.layer.0.{part}.LayerNorm"] = (size,)
        shapes[f"encoder.layer.0.{part}.dense"] = (size, size)
    for part in ("query", "key", "value"):
        shapes[f"encoder.layer.0.attention.self.{part}"] = (size, size)
    shapes["encoder.layer.0.intermediate.dense"] = (size, size)
    random = np.random.default_rng(seed)
    weights = {f"{name}.weight": random.random(shape, np.float32) for name, shape in shapes.items()}
    weights |= {f"{name}.bias": np.zeros(size, np.float32) for name in shapes}
    files = {
        "config.json": {
            "model_type": "bert",
            "hidden_size": size,
            "num_hidden_layers": 1,
            "num_attention_heads": 2,
            "layer_norm_eps": 1e-12,
        },
        "tokenizer_config.json": {"pad_token": "[PAD]", "model_max_length": 16},
        "tokenizer.json": {
            "version": "1.0",
            "added_tokens": [],
            "pre_tokenizer": {"type": "Whitespace"},
            "model": {
                "type": "WordLevel",
                "unk_token": "[UNK]",
                "vocab": {piece: number for number, piece in enumerate(pieces)},
            },
        },
    }
    folder.mkdir(exist_ok=True)
    save_file(weights, folder / "model.safetensors")
    for name, contents in files.items():
        (folder / name).write_text(json.dumps(contents))
    return str(folder)


@pytest.fixture
def open_tiny(tmp_path):
    model = tiny_model(tmp_path / "tiny")
    return lambda: Encoders(model, "unused", tmp_path / "cache")


def test_sentences_get_unit_rows_in_their_order(open_tiny):
    tiny = open_tiny()

    rows = tiny.embed_sentences(["juros alta", "safra", "juros alta"])

    assert rows.dtype == np.float32
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)
    assert np.array_equal(rows[0], rows[2])
    assert np.array_equal(rows[1], tiny.embed_query("safra"))
    assert tiny.embed_sentences([]).shape == (0, 8)


def test_a_repeated_query_is_not_embedded_again(open_tiny):
    tiny = open_tiny()

    assert tiny.embed_query("juros") is tiny.embed_query("juros")
    assert not np.array_equal(tiny.embed_query("juros"), tiny.embed_query("safra"))


def test_only_new_sentences_are_embedded_after_a_restart(open_tiny):
    open_tiny().embed_sentences(["juros"])
    again, steps = open_tiny(), []

    assert again.cached(["juros", "juros"])
    assert not again.cached(["juros", "safra"])
    again.embed_sentences(["juros", "safra"], lambda task, done, total: steps.append((done, total)))
    assert steps == [(1, 1)]


@pytest.mark.parametrize("part", ["vectors/*.sqlite", "models/*/model.onnx", "models/*/*izer.json"])
def test_a_cache_that_was_cut_short_is_made_again(open_tiny, tmp_path, part):
    expected = open_tiny().embed_sentences(["juros"])
    (file,) = (tmp_path / "cache").glob(part)
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 3])
    assert is_sound(str(tmp_path / "tiny"), tmp_path / "cache") == part.startswith("vectors")

    assert np.array_equal(open_tiny().embed_sentences(["juros", "safra"])[:1], expected)
    assert is_sound(str(tmp_path / "tiny"), tmp_path / "cache")


def test_new_weights_in_a_folder_are_another_model(open_tiny, tmp_path):
    before = open_tiny()
    old = before.embed_sentences(["juros"])
    tiny_model(tmp_path / "tiny", seed=1)
    after = open_tiny()

    assert after.embedding_model != before.embedding_model
    assert not np.allclose(after.embed_sentences(["juros"]), old)


def test_a_folder_that_is_already_onnx_is_loaded_as_it_is(open_tiny, tmp_path):
    expected = open_tiny().embed_query("juros")
    (converted,) = (tmp_path / "cache").glob("models/*/model.onnx")
    shutil.copytree(converted.parent, tmp_path / "exported")

    exported = Encoders(str(tmp_path / "exported"), "unused", tmp_path / "other")

    assert np.array_equal(exported.embed_query("juros"), expected)
    assert not (tmp_path / "other" / "models").exists()


def test_several_that_start_at_once_convert_once(open_tiny, caplog):
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda _: open_tiny().embed_sentences(["juros"]), range(4)))

    assert all(np.array_equal(row, rows[0]) for row in rows)
    assert caplog.text.count("Preparing the model") == 1


def test_a_conversion_that_fails_leaves_nothing_half_made(open_tiny, tmp_path):
    config = tmp_path / "tiny" / "tokenizer_config.json"
    config.rename(tmp_path / "aside")
    with pytest.raises(CopomError, match=r"has no tokenizer_config\.json"):
        open_tiny().embed_query("juros")
    (tmp_path / "aside").rename(config)

    assert open_tiny().embed_query("juros").shape == (8,)


def test_a_converted_model_is_not_downloaded_again(tmp_path, monkeypatch):
    tiny_model(tmp_path / "tiny")
    downloads = []

    def download(name, **options):
        downloads.append(name)
        return tmp_path / "tiny"

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    for _ in range(2):
        conversion.convert_once("publisher/tiny", tmp_path / "converted")

    assert downloads == ["publisher/tiny"]


def test_an_unknown_model_names_the_setting(tmp_path):
    with pytest.raises(CopomError, match="COPOM_EMBEDDING_MODEL"):
        Encoders("nobody/nothing", "unused", tmp_path).embed_query("juros")
