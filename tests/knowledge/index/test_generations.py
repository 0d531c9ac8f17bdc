"""Generations and their index. With COPOM_TEST_QDRANT_URL they run against that server."""

import errno
import hashlib
import os
import socket
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from qdrant_client import QdrantClient
from qdrant_client.models import PointStruct

from knowledge.errors import CopomError
from knowledge.index import building, generation
from knowledge.index.archive import ArchiveWriter, DamagedError
from knowledge.index.generations import KEPT, Generations
from knowledge.index.store import VectorStore
from knowledge.index.terms import terms
from knowledge.sources.snapshot import DocumentId
from tests.fakes.qdrant import FakeQdrant
from tests.waiting import wait_until

SERVER = os.environ.get("COPOM_TEST_QDRANT_URL")
BOTH = ("ata", "comunicado")
embedded_only = pytest.mark.skipif(bool(SERVER), reason="is about the embedded Qdrant's files")


class HashedWords:
    """Encoders that need no model: a text's vector counts its terms, hashed."""

    def __init__(self, name="hashed", dimensions=256):
        self.embedding_model, self.dimensions, self.embedded = name, dimensions, set()

    def embed_query(self, text):
        vector = np.full(self.dimensions, 1e-3, np.float32)
        for term in terms(text):
            vector[int(hashlib.sha256(term.encode()).hexdigest(), 16) % self.dimensions] += 1
        return vector / np.linalg.norm(vector)

    def embed_sentences(self, texts):
        self.embedded.update(texts)
        return np.stack([self.embed_query(text) for text in texts])

    def cached(self, texts):
        return self.embedded.issuperset(texts)


@pytest.fixture
def open_generations(tmp_path):
    with ExitStack() as stack:

        def opener(encoders=None, **options):
            opened = Generations(tmp_path, encoders or HashedWords(), qdrant_url=SERVER, **options)
            return stack.enter_context(closing(opened))

        yield opener
    if SERVER:
        with closing(VectorStore(tmp_path / "index" / "qdrant", SERVER, None)) as store:
            store.keep_only(())


@pytest.fixture
def generations(open_generations, sample_snapshot):
    opened = open_generations()
    opened.swap(opened.build(sample_snapshot))
    return opened


def up_to(snapshot, meeting):
    documents = {key: raw for key, raw in snapshot.documents.items() if key.meeting <= meeting}
    return replace(snapshot, documents=documents)


def search(live, text, meetings=None, kinds=BOTH, limit=3, mode="hybrid"):
    vector = live.encoders.embed_query(text)
    return live.index.search(dict.fromkeys(terms(text), 1.0), vector, meetings, kinds, limit, mode)


def finds_precatorios(live):
    return "precatórios" in search(live, "precatórios")[0].text


@pytest.mark.parametrize("mode", ["hybrid", "dense", "sparse"])
def test_each_mode_finds_a_paragraph_by_its_words(generations, mode):
    live = generations.live()
    wanted = next(p for p in live.corpus.document("ata", 4).paragraphs if "precatórios" in p.text)
    best = search(live, wanted.text, mode=mode)[0]
    assert (best.document.id, best.text) == (("ata", 4), wanted.text)


def test_the_real_model_finds_a_paragraph_that_shares_no_word_with_the_query(sample_generation):
    found = search(sample_generation, "drought and coffee prices", mode="dense")
    assert any("estiagem" in passage.text for passage in found)


@pytest.mark.parametrize("meetings", [[2], [1, 2, 3, 5, 6]])
@pytest.mark.parametrize("kind", BOTH)
def test_a_search_stays_within_its_meetings_and_kind(generations, meetings, kind):
    found = search(generations.live(), "inflação precatórios", meetings, [kind], limit=5)
    assert len(found) == 5
    assert all(p.document.meeting in meetings and p.document.kind == kind for p in found)


def test_unknown_words_or_an_empty_scope_find_nothing(generations):
    assert search(generations.live(), "xilofone", mode="sparse") == []
    assert search(generations.live(), "inflação", meetings=[99]) == []


def test_the_index_counts_only_searchable_paragraphs(generations, sample_corpus):
    texts = [p.text for d in sample_corpus.documents.values() for p in d.paragraphs if p.searchable]
    index, (term,) = generations.live().index, terms("fiscal")
    assert index.size == len(texts)
    assert index.document_frequency(term) == sum(term in terms(text) for text in texts) > 0


def test_a_generation_gives_back_what_it_was_built_from(generations, sample_snapshot):
    live = generations.live()
    kept = live.snapshot()
    assert kept.documents == sample_snapshot.documents
    assert (list(kept.selic), kept.focus) == (sample_snapshot.selic, sample_snapshot.focus)
    document = live.corpus.document("ata", 6)
    expected = live.encoders.embed_sentences(building.sentence_texts(document))
    assert np.allclose(live.index.sentence_vectors(document), expected, atol=1e-3)


def test_old_meetings_are_found_by_words_until_a_later_generation_embeds_them(
    open_generations, sample_snapshot
):
    generations = open_generations()
    first = generations.build(sample_snapshot, dense_from=5)
    assert {key.meeting for key in first.unembedded} == {1, 2, 3, 4}
    assert first.index.sentence_vectors(first.corpus.document("ata", 4)) is None
    assert any("precatórios" in passage.text for passage in search(first, "precatórios", limit=9))
    generations.swap(first)
    assert generations.build(sample_snapshot).unembedded == []


def test_only_changed_documents_are_parsed_and_embedded_again(
    open_generations, sample_snapshot, monkeypatch
):
    generations = open_generations()
    generations.swap(generations.build(up_to(sample_snapshot, 5)))
    generations.encoders.embedded.clear()
    parsed, parse = [], building.parse_document
    monkeypatch.setattr(building, "parse_document", lambda raw: parsed.append(raw.id) or parse(raw))
    generations.swap(generations.build(sample_snapshot))
    assert {key.meeting for key in parsed} == {6}
    assert not any("precatórios" in text for text in generations.encoders.embedded)

    for module in (building, generation):
        monkeypatch.setattr(module, "code_key", lambda: "another parser")
    assert generations.live().outdated
    generations.build(sample_snapshot)
    assert set(parsed) == set(sample_snapshot.documents)


def test_the_code_key_follows_the_parser_and_the_tokeniser(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "_PACKAGE", tmp_path)
    keys = {building.code_key.__wrapped__()}
    for name in ("documents/sentences.py", "index/terms.py", "index/stop_words.toml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("changed")
        keys.add(building.code_key.__wrapped__())
    assert len(keys) == 4


def test_another_models_vectors_are_neither_served_nor_reused(
    generations, open_generations, sample_snapshot
):
    generations.close()
    other = open_generations(HashedWords("other", dimensions=128))
    assert other.live() is None
    other.swap(other.build(sample_snapshot))
    live = other.live()
    assert {live.index.sentence_vectors(d).shape[1] for d in live.corpus.documents.values()} == {
        128
    }
    assert other.previous() is None


def test_the_sample_and_real_data_keep_apart_in_one_folder(open_generations, sample_snapshot):
    real = open_generations()
    real.swap(real.build(replace(sample_snapshot, invented=False)))
    assert open_generations(source="sample").live() is None
    with pytest.raises(CopomError, match="both the sample and real"):
        real.build(sample_snapshot)
    assert not real.live().corpus.invented


def test_no_question_fails_while_generations_are_built_swapped_and_pruned(
    generations, sample_snapshot
):
    done, seen = threading.Event(), set()

    def keep_asking():
        while not done.is_set():
            live = generations.live()
            assert finds_precatorios(live)
            seen.add(live.id)
            done.wait(0.01)

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(keep_asking) for _ in range(3)]
        try:
            for meeting in (4, 5, 6, 4):
                generations.swap(generations.build(up_to(sample_snapshot, meeting)))
                generations.prune()
                wait_until(lambda: generations.live().id in seen or any(r.done() for r in readers))
        finally:
            done.set()
    assert [reader.exception() for reader in readers] == [None] * 3


def test_pruning_spares_a_generation_until_its_last_question_ends(generations, sample_snapshot):
    oldest = generations.live()
    for _ in range(KEPT):
        generations.swap(generations.build(up_to(sample_snapshot, 1)))
    generations.prune()
    assert finds_precatorios(oldest)
    del oldest
    generations.prune()
    assert len(list(generations.folder.glob("generations/*"))) == KEPT
    if not SERVER:
        assert len(list(generations.folder.glob("qdrant/collection/*"))) == 1


def test_the_previous_generation_can_serve_again_after_pruning(generations, sample_snapshot):
    generations.swap(generations.build(up_to(sample_snapshot, 1)))
    generations.prune()
    generations.swap(generations.previous())
    assert finds_precatorios(generations.live())
    assert generations.previous() is None


@pytest.mark.parametrize("writer", [(ArchiveWriter, "add_focus"), (os, "replace")])
def test_a_full_disk_leaves_the_live_generation_whole(
    generations, sample_snapshot, monkeypatch, writer
):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = generations.live().id
    with monkeypatch.context() as patch:
        patch.setattr(*writer, full)
        with pytest.raises(CopomError, match="No space left"):
            generations.build(sample_snapshot)
    assert [path.stem for path in generations.folder.glob("generations/*")] == [before]
    assert finds_precatorios(generations.live())


@embedded_only
@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_damaged_vectors_are_restored_from_the_archive(generations, open_generations, content):
    generations.close()
    (storage,) = generations.folder.glob("qdrant/collection/*/storage.sqlite")
    storage.write_bytes(content)
    assert finds_precatorios(open_generations().live())


@embedded_only
def test_embedded_qdrant_takes_every_point_at_once_and_stores_none(generations, open_generations):
    """That takes private attributes of qdrant-client, whose version is bounded for it."""
    before = [passage.text for passage in search(generations.live(), "fiscal", mode="dense")]
    generations.close()
    (storage,) = generations.folder.glob("qdrant/collection/*/storage.sqlite")
    with closing(sqlite3.connect(storage)) as connection:
        assert connection.execute("SELECT count(*) FROM points").fetchone() == (0,)
    live = open_generations().live()
    assert [passage.text for passage in search(live, "fiscal", mode="dense")] == before
    assert len(search(live, "fiscal", limit=10_000, mode="dense")) == live.index.size


@embedded_only
def test_points_that_an_earlier_release_left_in_qdrants_file_are_not_counted_twice(
    generations, open_generations
):
    name = f"copom-{generations.live().id}"
    generations.close()
    with closing(QdrantClient(path=str(generations.folder / "qdrant"))) as client:
        client.upsert(name, [PointStruct(id=200_003, vector={"dense": [1.0] * 256})])
    live = open_generations().live()
    found = search(live, "fiscal", limit=10_000, mode="dense")
    assert len(set(found)) == len(found) == live.index.size


def test_a_candidate_shares_only_unchanged_documents_with_the_live_generation(
    generations, sample_snapshot
):
    kept, corrected = DocumentId("ata", 3), DocumentId("ata", 4)
    before = dict(generations.live().corpus.documents)
    raw = sample_snapshot.documents[corrected]
    raw = replace(raw, body=raw.body.replace(b"Copom", b"Copom (dividendos)"))
    documents = {**sample_snapshot.documents, corrected: raw}
    after = generations.build(replace(sample_snapshot, documents=documents)).corpus.documents
    assert after[kept] is before[kept]
    assert any("dividendos" in sentence.text for sentence in after[corrected].sentences())


def test_a_flipped_byte_in_an_archive_is_noticed(generations, open_generations):
    path = generations.live().archive.path
    generations.close()
    content = bytearray(path.read_bytes())
    content[content.index(b"parsed/ata-3") + 200] ^= 0xFF
    path.write_bytes(content)
    live = open_generations().live()
    assert not live.archive.is_whole()
    with pytest.raises(DamagedError):
        live.corpus.documents[DocumentId("ata", 3)]


@embedded_only
def test_a_second_process_is_refused_and_later_reads_facts_without_qdrant(generations, tmp_path):
    script = """
import sys, pathlib, types
from knowledge.index.generations import Generations
encoders = types.SimpleNamespace(embedding_model="hashed")
live = Generations(pathlib.Path(sys.argv[1]), encoders).live()
print(live.corpus.facts(6).selic, "qdrant_client" in sys.modules)
"""
    command = [sys.executable, "-c", script, tmp_path]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert "CopomError: Another copom process" in refused.stderr.splitlines()[-1]
    generations.close()
    assert subprocess.run(command, capture_output=True, text=True).stdout == "8.5 False\n"


def test_a_server_that_is_down_gives_one_line(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        generations = Generations(tmp_path, HashedWords(), qdrant_url=url)
        with closing(generations), pytest.raises(CopomError, match="COPOM_QDRANT_URL"):
            generations.live()


@embedded_only
def test_repeated_paragraphs_rank_the_same_when_built_and_when_read_back(
    open_generations, sample_snapshot
):
    text = sample_snapshot.documents[DocumentId("ata", 4)].body
    repeated = {
        key: replace(raw, body=text) if key.kind == "ata" else raw
        for key, raw in sample_snapshot.documents.items()
    }

    def meetings(generations):
        with closing(generations):
            found = search(generations.live(), "precatórios", kinds=["ata"], limit=6)
            return [passage.document.meeting for passage in found]

    built = open_generations()
    built.swap(built.build(replace(sample_snapshot, documents=repeated)))
    assert meetings(built) == meetings(open_generations()) == [6, 5, 4, 3, 2, 1]


def test_on_a_server_a_swap_is_one_step_and_facts_outlast_an_outage(tmp_path, sample_snapshot):
    with FakeQdrant() as server:
        opened = partial(Generations, tmp_path, HashedWords(), qdrant_url=server.url)
        with closing(opened()) as generations:
            server.refused = "/index"
            with pytest.raises(CopomError, match="Qdrant failed"):
                generations.build(sample_snapshot)
            server.refused = None
            (archive,) = generations.folder.glob("generations/*")
            generations.swap(generations.get(archive.stem))
            assert server.indexed == set(server.points)
            assert server.alias_changes == [["create_alias"]]
    with closing(opened()) as generations:
        assert generations.live().corpus.facts(6).selic == 8.5
        with pytest.raises(CopomError, match="COPOM_QDRANT_URL"):
            finds_precatorios(generations.live())
