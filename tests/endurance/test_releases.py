"""`serve` on the default source takes each release by itself, and answers about it."""

import datetime as dt

from tests.endurance.product import NEW_RATE, OLD_RATE
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import PRIVATE
from tests.waiting import wait_until

DECISION, SURVEY = "Qual foi a última decisão?", "Qual a Selic do Focus para a próxima reunião?"


def test_a_new_meeting_and_a_new_survey_are_taken_and_answered_about(serving, bcb):
    with serving() as product:
        assert OLD_RATE in product.mention(DECISION)
        bcb.publish("comunicado", 6)
        (digest,) = wait_until(lambda: product.digests(PRIVATE))
        assert NEW_RATE in shown_text(digest)
        # The fake shows the post before the bot has its id; the thread's first part comes after.
        wait_until(lambda: any(p.get("thread_ts") == digest["ts"] for p in product.slack.posts))
        follow_up = product.mention("Qual foi a decisão?", channel=PRIVATE, thread_ts=digest["ts"])
        assert NEW_RATE in follow_up
        assert "já saiu" not in follow_up

    with serving("2031-09-22 08:25") as product:
        assert "19/09" not in product.mention(SURVEY)
        bcb.release_focus()
        desk = product.services.desk
        wait_until(lambda: desk.generation().corpus.focus.newest("Selic", "R7/2031").median == 8)
        assert "19/09" in product.mention(SURVEY)
        assert NEW_RATE in product.mention(DECISION)
        assert len(product.digests(PRIVATE)) == 1


def test_a_rejection_shows_in_the_metrics(serving, bcb):
    with serving() as product:
        assert "copom_rejections 0.0" in product.http.get("/metrics").text
        bcb.edit("comunicado", 6, textoComunicado="<p>Página em manutenção.</p>")
        bcb.publish("comunicado", 6)
        wait_until(lambda: "copom_rejections 1.0" in product.http.get("/metrics").text)
        product.clock.now += dt.timedelta(minutes=1)
        assert "copom_rejection_age_seconds 60.0" in product.http.get("/metrics").text
