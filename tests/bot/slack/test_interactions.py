import threading

import pytest

from bot.slack.messages import notice
from knowledge.reply import Reply, Suggestion, Thread, line, quote
from tests.fakes.block_kit import shown_text
from tests.fakes.desk import cited
from tests.fakes.slack import CHANNEL, PRIVATE, SHARED, UNJOINED, Fault, rate_limit
from tests.waiting import PATIENCE, wait_until


def private(slack, count=1):
    wait_until(lambda: len(slack.private) >= count)
    return slack.private[count - 1]


def kinds(message):
    return [block["type"] for block in message["blocks"]]


def test_the_gap_is_private_and_has_a_chart(slack, bot):
    slack.command("jun/26 &amp;", channel=UNJOINED)
    reply = private(slack)
    assert shown_text(reply).startswith("Gap: jun/26 &\n")
    assert reply["response_type"] == "ephemeral"
    assert kinds(reply) == ["rich_text", "data_visualization", "context", "actions"]
    assert slack.posts == []


def test_a_command_is_acknowledged_while_its_reply_is_still_being_made(slack, bot, desk):
    made = threading.Event()
    desk.gap = lambda _: made.wait(2 * PATIENCE) and Reply(blocks=(line("Pronto."),))
    command = slack.command("280")
    wait_until(lambda: command.acknowledged)
    made.set()
    assert shown_text(private(slack)) == "Pronto."


@pytest.mark.parametrize("status", [400, 500])
def test_the_gap_waits_out_a_429_and_is_resent_as_text_if_its_blocks_are_refused(
    slack, bot, status
):
    slack.fail("response_url", rate_limit(), Fault(status, "invalid_blocks"))
    slack.command("280")
    assert "blocks" not in private(slack)
    assert private(slack)["text"] == "Gap: 280\n[A901 §16]"


def test_a_gap_too_long_for_a_private_reply_says_that_it_was_cut(slack, bot, desk):
    desk.answer = Reply(blocks=tuple(line(str(number)) for number in range(300)))
    slack.command("33-280")
    assert shown_text(private(slack, 5)) == notice("cut_short").text


def test_the_command_keeps_to_the_allow_list(slack, start):
    start(allowed_channels=(CHANNEL,))
    slack.command(channel=PRIVATE)
    assert shown_text(private(slack)) == notice("other_channel").text


def test_sharing_posts_what_was_seen_once_and_its_thread_is_about_that_meeting(slack, bot, desk):
    slack.command("280")
    seen = private(slack)
    desk.answer = Reply(blocks=(line("Os dados mudaram."),))
    slack.click(seen, "share")
    slack.click(seen, "share")
    wait_until(lambda: slack.calls["response_url"] == 3 and seen.get("deleted"))
    (shared,) = slack.posts
    assert shown_text(shared) == f"{shown_text(seen)}Compartilhado por uasker"
    slack.reply_to(slack.mention("e a ata?", thread_ts=shared["ts"]))
    assert desk.asked[0][1].meetings == (901,)


@pytest.mark.parametrize(
    ("channel", "why"), [(SHARED, "shared_channel"), (UNJOINED, "not_invited")]
)
def test_where_it_cannot_be_shared_the_gap_stays_and_the_user_is_told(slack, bot, channel, why):
    slack.command(channel=channel)
    slack.click(private(slack), "share")
    assert shown_text(private(slack, 2)) == notice(why).text
    assert "deleted" not in private(slack)
    assert slack.posts == []


def test_a_button_or_the_menu_shows_the_passage_privately_in_the_thread(slack, bot, desk):
    desk.answer = Reply(blocks=tuple(quote(cited(number)) for number in range(5)))
    answer = slack.reply_to(slack.mention("fiscal?"))
    slack.click(answer, "passage-1", user="UREADER")
    assert shown_text(private(slack)) == "Contexto de A901 §1"
    assert (private(slack)["user"], private(slack)["thread_ts"]) == ("UREADER", answer["thread_ts"])
    slack.click(answer, "passage-menu-0", choose=1)
    assert shown_text(private(slack, 2)) == "Contexto de A901 §4"


def test_a_button_whose_reply_is_no_longer_stored_says_so(slack, bot):
    answer = slack.reply_to(slack.mention("fiscal?"))
    answer["blocks"][-2]["elements"][0]["value"] = "forgotten 0"
    slack.click(answer, "passage-0")
    assert shown_text(private(slack)) == notice("expired").text


def test_feedback_is_recorded_against_the_answers_trace(slack, bot, desk):
    answer = slack.reply_to(slack.mention("fiscal?"))
    slack.click(answer, "feedback", choose="negative_button", user="U1")
    slack.click(answer, "feedback", choose="positive_button", user="U2")
    wait_until(lambda: sorted(desk.votes) == [("ab12", "U1", False), ("ab12", "U2", True)])


def test_sharing_is_not_offered_in_a_group_direct_message(slack, bot):
    slack.command(channel=UNJOINED, channel_name="mpdm-ana--rui--bia-1")
    assert "share" not in str(private(slack)["blocks"])


@pytest.fixture
def offering(desk):
    offers = [Suggestion(label=f"Rótulo {n}", question=f"pergunta {n}") for n in range(5)]
    desk.answer = Reply(blocks=(line("Sim."),), suggestions=offers, thread=Thread(meetings=(7,)))


@pytest.mark.usefixtures("offering")
def test_a_suggestion_is_answered_once_in_the_thread_about_its_own_meeting(slack, bot, desk):
    mention = slack.mention("fiscal?")
    answer = slack.reply_to(mention)
    assert len(answer["blocks"][-1]["elements"]) == 3
    desk.answer = None
    slack.reply_to(slack.mention("outra reunião", thread_ts=answer["thread_ts"]))
    slack.click(answer, "next-1", user="UREADER")
    wait_until(lambda: len(slack.replies(mention)) == 3)
    assert desk.asked[-1] == ("pergunta 1", Thread(meetings=(7,)), "UREADER")
    assert shown_text(slack.posts[-1]).startswith("Pergunta: pergunta 1\nResposta")
    slack.click(answer, "next-1")
    assert shown_text(private(slack)) == notice("already_asked").text


@pytest.mark.usefixtures("offering")
def test_a_suggestion_is_private_under_a_private_reply_and_refused_when_shared(slack, bot, desk):
    slack.command("280")
    slack.click(private(slack), "next-0")
    assert shown_text(private(slack, 2)) == "Sim."
    slack.click(private(slack) | {"channel": SHARED, "ts": "1.000000"}, "next-0")
    assert shown_text(private(slack, 3)) == notice("shared_channel").text
    assert (len(desk.asked), slack.posts) == (1, [])


def test_the_home_tab_is_drawn_when_it_is_opened(slack, bot):
    other = slack.event("app_home_opened", "", "DOTHER", "UOTHER", tab="messages")
    slack.event("app_home_opened", "", "DUSER", "UASKER", tab="home")
    wait_until(lambda: slack.homes and other.acknowledged)
    assert list(slack.homes) == ["UASKER"]
    assert shown_text(slack.homes["UASKER"]).startswith("Gap: home")
