import datetime as dt
from contextlib import contextmanager
from dataclasses import replace
from zoneinfo import ZoneInfo

import pytest

from jobs.digests import Digests
from jobs.outbox import Outbox
from knowledge.changes.redline import redline
from knowledge.facts.corpus import Corpus
from knowledge.replies.digest import describe_digest, describe_flash
from knowledge.sources.meeting_days import reconcile
from knowledge.sources.snapshot import DocumentId, FocusRow
from tests.fakes.channels import Channels, Killed

MEETING = 4
COMUNICADO, ATA = DocumentId("comunicado", MEETING), DocumentId("ata", MEETING)


class Desk:
    """A bot that is started afresh for each step, on the eve of a sample meeting."""

    def __init__(self, folder, sample):
        self.folder, self.sample, self.channels = folder, sample, Channels()
        self.selic, self.choose = sample.selic, None
        day = sample.calendar.days[MEETING]
        self.now = dt.datetime.combine(day, dt.time(18, 31), ZoneInfo("America/Sao_Paulo"))

    def corpus(self, *published, focus=()):
        earlier = {key: d for key, d in self.sample.documents.items() if key.meeting < MEETING}
        documents = earlier | {document.id: document for document in published}
        return Corpus(documents, self.selic, self.sample.calendar.days, focus)

    @contextmanager
    def running(self, channels=("C1",)):
        outbox = Outbox(
            self.folder / "outbox.sqlite3", self.channels, lambda: self.now, desk=channels
        )
        digests = Digests(
            self.folder / "digests.sqlite3", outbox, lambda: self.now, choose=self.choose
        )
        try:
            yield digests
        finally:
            digests.close()
            outbox.close()

    def announce(self, *published, channels=("C1",)):
        corpus = self.corpus(*published)
        with self.running(channels) as digests:
            digests.announce(corpus)

    @property
    def post(self):
        (message,) = self.channels.posts
        return message.reply


@pytest.fixture
def new_desk(tmp_path, sample_corpus):
    return Desk(tmp_path, sample_corpus)


@pytest.fixture
def desk(new_desk):
    new_desk.announce()
    return new_desk


@pytest.fixture
def comunicado(sample_corpus):
    return sample_corpus.documents[COMUNICADO]


def amended(document, *sentences):
    first = replace(document.paragraphs[0], sentences=sentences)
    return replace(document, paragraphs=(first, *document.paragraphs[1:]))


def test_a_first_start_posts_no_history(new_desk, comunicado):
    new_desk.announce(comunicado)
    new_desk.announce(comunicado)
    assert new_desk.channels.messages == []


def test_each_document_is_posted_once_a_channel_with_its_redline_in_the_thread(desk, comunicado):
    for _ in range(2):
        desk.announce(comunicado, channels=("C1", "C2"))
    desk.now += dt.timedelta(6)
    desk.announce(comunicado, desk.sample.documents[ATA], channels=("C1", "C2"))
    posts = desk.channels.posts
    assert [(post.key, post.channel) for post in posts] == [
        (f"digest:{kind}:4", channel) for kind in ("comunicado", "ata") for channel in ("C1", "C2")
    ]
    assert {post.reply.thread.meetings for post in posts} == {(MEETING,)}
    assert {m.thread_ts for m in desk.channels.messages} == {None, *(post.ts for post in posts)}
    assert desk.channels.updates == 0


def test_the_channel_gets_the_flash_and_the_thread_the_rest_with_no_figure_twice(desk, comunicado):
    desk.announce(comunicado)
    corpus = desk.corpus(comunicado)
    assert desk.post.text == describe_flash(corpus, COMUNICADO, "pt").text
    posted = [block for message in desk.channels.messages for block in message.reply.blocks]
    digest = describe_digest(corpus, COMUNICADO, "pt").blocks
    assert tuple(posted[: len(digest)]) == digest
    assert all(posted.count(b) == 1 for b in digest if b.kind != "quote" and b.citations)
    changed = redline(corpus.document("comunicado", MEETING - 1), comunicado)
    quoted = {block.citations[0].quote for block in posted[len(digest) :] if block.kind == "quote"}
    assert quoted == {change.passage.text for change in changed if change.kind != "kept"}


def test_a_chooser_is_asked_once_and_its_first_choice_leads_the_flash(desk, comunicado):
    offers = []
    desk.choose = lambda _, candidates: offers.append(candidates) or [len(candidates) - 1]
    for _ in range(2):
        desk.announce(comunicado, channels=("C1", "C2"))
    (candidates,) = offers
    for post in desk.channels.posts:
        assert post.reply.text.index(candidates[-1]) < post.reply.text.index(candidates[0])


def test_a_post_is_updated_when_the_history_brings_the_rate_that_it_lacked(desk, comunicado):
    words = replace(comunicado.paragraphs[0], sentences=("Fica tudo como combinado.",))
    unread = replace(comunicado, title="Nota à imprensa", paragraphs=(words,))
    desk.selic = [move for move in desk.sample.selic if move.meeting < MEETING]
    desk.announce(unread)
    assert "9,25%" not in desk.post.text
    desk.selic = desk.sample.selic
    desk.announce(unread)
    updates = desk.channels.updates
    desk.announce(unread)
    assert desk.post.text.startswith("Atualizado")
    assert ("9,25%" in desk.post.text, desk.channels.updates) == (True, updates)


@pytest.mark.parametrize(("days", "posts"), [(6, 1), (8, 1), (20, 0)])
def test_an_ata_with_no_day_of_publication_is_news_in_its_usual_week(desk, days, posts):
    ata = desk.sample.documents[ATA]
    desk.now += dt.timedelta(days)
    desk.announce(replace(ata, published=ata.date))
    assert len(desk.channels.posts) == posts
    assert not any("publicada" in post.reply.text for post in desk.channels.posts)


@pytest.mark.parametrize(("hours", "posts"), [(47, 1), (48, 0)])
def test_after_downtime_only_what_is_under_48_hours_old_is_posted(desk, comunicado, hours, posts):
    desk.now += dt.timedelta(hours=hours)
    desk.announce(comunicado)
    assert len(desk.channels.posts) == posts


def test_a_kill_between_posting_and_recording_repeats_nothing(desk, comunicado):
    desk.channels.after_posts = [Killed()]
    with pytest.raises(Killed):
        desk.announce(comunicado)
    desk.announce(comunicado)
    keys = [message.key for message in desk.channels.messages]
    assert len(keys) == len(set(keys)) > 1


def test_a_correction_updates_the_post_says_so_and_empties_surplus_parts(desk, comunicado):
    padding = (f"A colheita número {n} ficou dentro do esperado." for n in range(40))
    desk.announce(amended(comunicado, *padding))
    messages = len(desk.channels.messages)
    desk.now += dt.timedelta(5)
    desk.announce(comunicado)
    assert desk.post.text.startswith("Atualizado")
    assert len(desk.channels.messages) == messages > 3
    assert not any("colheita número" in message.reply.text for message in desk.channels.messages)


def test_a_withdrawn_post_stays_struck_until_its_text_passes_the_gate(desk, comunicado):
    desk.announce(comunicado)
    with desk.running() as digests:
        digests.withdraw(COMUNICADO, "the rate disagrees")
        digests.reinstate(desk.corpus())
    desk.announce(comunicado)
    assert desk.post.text.startswith("RETIRADO")
    assert "the rate disagrees" in desk.post.text
    assert {run.style for block in desk.post.blocks[2:] for run in block.runs} == {"dropped"}
    with desk.running() as digests:
        digests.reinstate(desk.corpus(comunicado))
    assert desk.post.text.startswith("Restabelecido")


def test_withdrawing_what_was_never_posted_posts_nothing(desk):
    with desk.running() as digests:
        digests.withdraw(COMUNICADO, "unreadable")
        digests.withdraw(DocumentId("ata", MEETING - 1), "unreadable")
    assert desk.channels.messages == []


def test_the_preview_goes_once_on_the_eve_from_nine(desk):
    decision, counts = desk.now, []
    for hours_before in (58, 34, 33, 24, 0):
        desk.now = decision - dt.timedelta(hours=hours_before)
        with desk.running() as digests:
            digests.preview(desk.corpus())
        counts.append(len(desk.channels.posts))
    assert counts == [0, 0, 1, 1, 1]


def test_a_preview_is_neither_doubled_nor_lost_when_the_calendar_changes(desk):
    def preview(days):
        with desk.running() as digests:
            digests.preview(Corpus(desk.corpus().documents, desk.selic, days, ()))
        return len(desk.channels.posts)

    days, week = desk.sample.calendar.days, dt.timedelta(weeks=1)
    desk.now -= dt.timedelta(days=1)
    assert preview(days) == 1
    renumbered = reconcile(days, {MEETING: days[MEETING] - week})  # by an extraordinary meeting
    assert renumbered[MEETING + 1] == days[MEETING]
    assert preview(renumbered) == 1
    desk.now += week
    assert preview({**days, MEETING: days[MEETING] + week}) == 2


@pytest.mark.parametrize(("age", "median", "posts"), [(3, 9.5, 1), (3, 9.0, 0), (9, 9.5, 0)])
def test_the_focus_note_goes_once_for_a_fresh_survey_that_moved(desk, age, median, posts):
    day = desk.now.date() - dt.timedelta(age)
    focus = [
        FocusRow("Selic", str(day.year), day - dt.timedelta(7), 0, 9.0, 90),
        FocusRow("Selic", str(day.year), day, 0, median, 90),
    ]
    for _ in range(2):
        with desk.running() as digests:
            digests.focus_note(desk.corpus(focus=focus))
    assert len(desk.channels.posts) == posts
