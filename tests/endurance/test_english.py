"""The official English and the series, from the fake Banco Central to a mention."""

from tests.endurance.product import NOON

QUESTION = "What do the minutes of meeting {} say about the labor market?"
ENGLISH = "The labor market is cooling, with a slight rise in the unemployment rate."
PORTUGUESE = "O mercado de trabalho arrefece, com leve alta da taxa de desemprego."


def test_an_english_mention_gets_the_official_sentence(serving):
    with serving(NOON) as product:
        shown = product.mention(QUESTION.format(5))
        cited = product.ask(QUESTION.format(5))["citations"]
        untranslated = product.mention(QUESTION.format(4))
    assert ENGLISH in shown
    assert PORTUGUESE not in shown
    assert "the linked Portuguese governs" in shown
    assert any(PORTUGUESE in each["quote"] and ENGLISH in each["translation"] for each in cited)
    assert "stay in Portuguese" in untranslated


def test_an_ata_goes_live_while_they_are_down_and_they_follow(serving, bcb):
    bcb.publish("comunicado", 6)
    bcb.publish("ata", 6)
    for part in ("english", "prices", "ipca_12m"):
        bcb.fail("busy", part)
    with serving("2031-09-23 12:00") as product:
        reindexer, generation = product.services.reindexer, product.services.desk.generation
        reindexer.run()
        assert generation().corpus.document("ata", 6)
        assert reindexer.status().sources["english"].newest == "meeting 5"
        assert reindexer.status().render().count("FAILING") == 3
        bcb.recover()
        assert reindexer.run().faults == ()
        assert reindexer.status().sources["english"].newest == "meeting 6"
        assert reindexer.status().sources["prices"].newest == "up to 2031-08"
