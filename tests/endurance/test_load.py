import gc
import sys
import threading
from itertools import cycle

from bot.wiring import open_services
from jobs import promotion
from tests.benchmarks.memory import megabytes
from tests.endurance.product import NOON, settings_for
from tests.fakes.block_kit import shown_text
from tests.fakes.slack import PRIVATE
from tests.jobs.rig import Clock
from tests.waiting import PATIENCE, wait_until

FACTS = {
    "Qual foi a decisão da reunião 1?": "9,00%",
    "Qual foi a decisão da reunião 2?": "9,25%",
    "Quem votou contra na reunião 5?": "Diretor Sigma",
    "Qual a projeção do IPCA na reunião 3?": "4,8%",
}
OTHERS = {
    "O que a ata 2 diz sobre a estiagem?": "café",
    "Quando o Copom já falou em precatórios?": "Ata 4",
    "O que mudou no comunicado 4?": "bastante",
}


def test_a_burst_during_a_reindex_is_acknowledged_before_any_answer_and_answered_once(
    serving, slack, bcb, monkeypatch
):
    built, acknowledged = threading.Event(), threading.Event()

    def held(work):
        def wait_and_work(*arguments, **options):
            built.set()
            acknowledged.wait(2 * PATIENCE)
            return work(*arguments, **options)

        return wait_and_work

    monkeypatch.setattr(promotion, "examine", held(promotion.examine))
    mentions, commands = [], []
    with serving() as product:
        desk = product.services.desk
        bcb.publish("comunicado", 6)
        wait_until(built.is_set)
        monkeypatch.setattr(desk, "ask", held(desk.ask))
        for number, (question, answer) in zip(range(200), cycle((FACTS | OTHERS).items())):
            mentions.append((slack.mention(question, user=f"U{number % 30}"), answer))
            if number % 10 == 0:
                commands.append(slack.command("5", user=f"U{number % 30}"))
        wait_until(slack.socket.all_acknowledged)
        acknowledged.set()  # the answers now run beside the gate and the swap
        for mention, _ in mentions:
            slack.reply_to(mention)
        wait_until(lambda: len(slack.private) == len(commands) and product.latest == 6)
        wait_until(lambda: not slack.reactions)
    for mention, answer in mentions:
        (reply,) = slack.replies(mention)
        assert answer in shown_text(reply)
    assert ["9,25%" in shown_text(reply) for reply in slack.private] == [True] * len(commands)
    assert len(product.digests(PRIVATE)) == 1


def test_five_thousand_questions_leave_memory_as_it_was(
    data_dir, bcb, slack, encoders, monkeypatch
):
    monkeypatch.setattr("bot.wiring.Encoders", lambda *_: encoders)  # which remember nothing
    facts, others = cycle(FACTS), cycle(OTHERS)

    def memory_after(numbers):
        for number in numbers:
            # No two texts or users are alike, so whatever is kept by either would show.
            spaces = format(number, "b").replace("0", " ").replace("1", "\t")
            question = next(facts if number % 100 else others) + spaces + "?"
            assert desk.ask(question, user=f"U{number}").status == "answered"
        gc.collect()
        return sys.getallocatedblocks(), megabytes("VmRSS") if sys.platform == "linux" else 0

    # With no schedule or reading ahead, whose memory would count whenever they happened to run.
    with open_services(settings_for(data_dir, bcb, slack), Clock(NOON)) as services:
        desk = services.desk
        objects_before, resident_before = memory_after(range(1500))
        objects, resident = memory_after(range(1500, 5000))
    assert objects - objects_before < 1750  # half an object a question
    assert resident - resident_before < 20
