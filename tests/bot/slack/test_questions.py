import time

import pytest

from bot.slack.messages import notice
from knowledge.errors import NotReadyError
from knowledge.reply import Reply, Thread, line
from tests.fakes.block_kit import live_markup, nodes, shown_text
from tests.fakes.slack import CHANNEL, PRIVATE, SHARED
from tests.waiting import wait_until


def test_a_mention_gets_a_cited_answer_in_its_thread(slack, bot, desk):
    mention = slack.mention("qual foi a decisão?")
    reply = slack.reply_to(mention)
    assert desk.asked == [("qual foi a decisão?", Thread(), "UASKER")]
    assert reply["text"].startswith("Resposta: qual foi a decisão?")
    assert [n["text"] for n in nodes(reply) if n.get("type") == "link"] == ["Ata 901 · §16"]
    assert bot.healthy


def test_a_direct_message_is_answered_and_a_bare_mention_asks_for_help(slack, bot, desk):
    slack.reply_to(slack.direct_message("e o câmbio?"))
    slack.reply_to(slack.mention(""))
    assert [text for text, *_ in desk.asked] == ["e o câmbio?", ""]


def test_a_follow_up_inherits_its_own_thread_across_a_restart(slack, start, stop, desk):
    start()
    thread = slack.reply_to(slack.mention("primeira"))["thread_ts"]
    stop()
    start()
    wait_until(lambda: slack.socket.opened == 2)
    slack.reply_to(slack.mention("segunda", thread_ts=thread))
    slack.reply_to(slack.mention("outro assunto"))
    assert desk.asked[1][1] == Thread(meetings=(901,), questions=("primeira",))
    assert desk.asked[2][1] == Thread()


def test_a_redelivered_event_is_acknowledged_and_answered_once(slack, bot, stop):
    first = slack.mention("uma vez")
    for _ in range(3):
        slack.socket.redeliver(first)
    wait_until(slack.socket.all_acknowledged)
    stop()
    assert len(slack.posts) == 1


def test_bots_edits_and_chatter_are_acknowledged_and_never_answered(slack, bot, stop):
    events = [
        slack.mention("de um bot", bot_id="BOTHER"),
        slack.direct_message("de nós mesmos", user="UBOT", bot_id="BBOT"),
        slack.direct_message("lembrete", user="USLACKBOT"),
        slack.direct_message("editada", subtype="message_changed"),
        slack.event("message", "conversa", CHANNEL, "UASKER", channel_type="channel"),
    ]
    wait_until(lambda: all(event.acknowledged for event in events))
    stop()
    assert slack.posts == []


def test_a_users_words_cannot_ping_link_or_format(slack, bot):
    reply = slack.reply_to(slack.mention("&lt;!channel&gt; @here https://example.org *x"))
    assert "<!channel> @here https://example.org *x" in shown_text(reply)
    assert live_markup(reply) == []


@pytest.mark.parametrize(
    ("changes", "channel", "text", "why"),
    [
        ({}, SHARED, "oi", "shared_channel"),
        ({"allowed_channels": (CHANNEL,)}, PRIVATE, "oi", "other_channel"),
        ({}, CHANNEL, "x" * 4001, "too_long"),
    ],
    ids=["shared", "unlisted", "long"],
)
def test_a_question_is_declined_without_being_asked(
    slack, start, desk, changes, channel, text, why
):
    start(**changes)
    assert shown_text(slack.reply_to(slack.mention(text, channel=channel))) == notice(why).text
    assert desk.asked == []


def test_listed_and_allowed_shared_channels_and_direct_messages_are_answered(slack, start, desk):
    start(allowed_channels=(SHARED,), allow_shared_channels=True)
    slack.reply_to(slack.mention("x" * 4000, channel=SHARED))
    slack.reply_to(slack.direct_message("oi"))
    assert len(desk.asked) == 2


def test_an_expected_failure_is_shown_and_an_unexpected_one_is_not_quoted(slack, bot, desk):
    desk.answer = NotReadyError("The first index is being built.")
    assert shown_text(slack.reply_to(slack.mention("a"))) == "The first index is being built."
    desk.answer = RuntimeError("a secret")
    assert shown_text(slack.reply_to(slack.mention("b"))) == notice("failed").text


def test_a_long_answer_arrives_whole_in_several_messages(slack, bot, desk):
    desk.answer = Reply(blocks=tuple(line(f"linha {number}") for number in range(120)))
    mention = slack.mention("tudo")
    wait_until(lambda: len(slack.replies(mention)) == 3)
    assert "\n".join(map(shown_text, slack.posts)) == desk.answer.text


def test_a_slow_answer_is_acknowledged_at_once_and_marked_until_it_is_posted(slack, bot, desk):
    desk.open.clear()
    mention = slack.mention("devagar")
    wait_until(lambda: mention.acknowledged)
    wait_until(lambda: slack.reactions == {(CHANNEL, mention.payload["event"]["ts"], "eyes")})
    desk.open.set()
    slack.reply_to(mention)
    wait_until(lambda: not slack.reactions)


def test_without_the_scope_for_reactions_the_answer_still_comes(slack, bot, desk):
    slack.scopes.remove("reactions:write")
    desk.open.clear()
    mention = slack.mention("devagar")
    wait_until(lambda: slack.calls["reactions.add"])
    desk.open.set()
    assert "devagar" in shown_text(slack.reply_to(mention))


def test_a_full_queue_turns_questions_away_while_commands_still_work(slack, start, desk):
    start(workers=1, queue_size=1)
    desk.open.clear()
    for number in range(3):
        slack.mention(str(number))
    assert shown_text(wait_until(lambda: slack.posts)[0]) == notice("busy").text
    slack.command("280")
    assert "Gap: 280" in shown_text(wait_until(lambda: slack.private)[0])
    desk.open.set()
    wait_until(lambda: len(slack.posts) == 3)


def test_a_follow_up_sent_before_the_answer_still_inherits_its_meeting(slack, bot, desk):
    desk.open.clear()
    first = slack.mention("primeira")
    wait_until(lambda: desk.asked)
    slack.mention("segunda", thread_ts=first.payload["event"]["ts"])
    wait_until(lambda: len(slack.reactions) == 2)
    desk.open.set()
    wait_until(lambda: len(slack.posts) == 2)
    assert desk.asked[1][1].meetings == (901,)


def test_follow_ups_that_wait_for_a_swap_starve_nobody(slack, bot, desk, settings):
    first = slack.mention("o que mudou?")
    slack.reply_to(first)
    desk.swapped.clear()
    thread = first.payload["event"]["ts"]
    waiting = [slack.mention("e o fiscal?", thread_ts=thread) for _ in range(settings.workers + 1)]
    assert "outra" in shown_text(slack.reply_to(slack.mention("outra pergunta")))
    assert len(desk.asked) == 2
    desk.swapped.set()
    wait_until(lambda: len(slack.replies(waiting[0])) == len(waiting))
    assert len(desk.asked) == 2 + len(waiting)


def test_the_main_box_of_a_direct_message_keeps_the_last_half_hour(slack, bot, desk):
    slack.reply_to(slack.direct_message("maio de 2024"))
    slack.reply_to(slack.direct_message("e quem divergiu?"))
    slack.direct_message("mais tarde", ts=f"{time.time() + 31 * 60:.6f}")
    wait_until(lambda: len(desk.asked) == 3)
    assert [thread.questions for _, thread, _ in desk.asked] == [(), ("maio de 2024",), ()]


def test_a_forwarded_or_linked_message_gives_the_question_its_meeting(slack, bot, desk):
    ts = slack.reply_to(slack.mention("primeira"))["thread_ts"]
    permalink = f"<https://desk.slack.com/archives/{CHANNEL}/p{ts.replace('.', '')}>"
    for text, attachment in [
        ("nessa?", {"is_share": True, "text": "*Ata 262* · o que mudou desde a ata 261"}),
        ("nessa?", {"is_share": True, "channel_id": CHANNEL, "ts": ts}),
        (f"nessa? {permalink}", {}),
        ("nessa?", {"text": "Um jornal sobre o Copom 262"}),
        ("nessa?", {"is_share": True, "text": "O racha de maio de 2024"}),
    ]:
        slack.reply_to(slack.mention(text, attachments=[attachment]))
    assert [thread.meetings for _, thread, _ in desk.asked[1:]] == [
        (262,),
        (901,),
        (901,),
        (),
        (262,),
    ]
