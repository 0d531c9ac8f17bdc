"""Reading ahead: questions then find their facts and quotes read, and a swap starts it again."""

import logging
from contextlib import closing

import pytest

from bot.read_ahead import reading_ahead
from knowledge.facts import corpus
from knowledge.index.generations import Generations
from knowledge.writers import commands
from knowledge.writers.answer import answer
from tests.waiting import wait_until


@pytest.fixture
def generations(tmp_path, encoders):
    with closing(Generations(tmp_path, encoders)) as generations:
        yield generations


def documents_read(generation, question, monkeypatch):
    read, document = [], generation.archive.document
    monkeypatch.setattr(generation.archive, "document", lambda k: read.append(k) or document(k))
    answer(question, generation, today=generation.corpus.calendar.days[generation.corpus.latest])
    return read


def test_each_generation_is_read_once_it_is_live(generations, sample_snapshot, caplog, monkeypatch):
    caplog.set_level(logging.INFO)
    with reading_ahead(generations):
        for _ in range(2):
            live = generations.build(sample_snapshot)
            generations.swap(live)
            wait_until(lambda live=live: f"Read ahead of generation {live.id}" in caplog.text, 120)

    monkeypatch.setattr(corpus, "read_facts", None)
    monkeypatch.setattr(commands, "describe_search", None)
    today = live.corpus.calendar.days[live.corpus.latest]
    assert answer("Quem mais divergiu?", live, today=today).status == "answered"
    assert len(commands.Commands(live, today).gaps("1-6")) == 6


def test_an_unknown_word_does_not_have_every_document_read(
    generations, sample_snapshot, monkeypatch
):
    cold = generations.get(generations.build(sample_snapshot).id)  # opened anew

    read = documents_read(cold, "O que a última ata diz sobre bandeiras?", monkeypatch)

    assert {key.meeting for key in read} == {cold.corpus.latest}
