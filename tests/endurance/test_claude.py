"""Claude and the web, from a mention to its reply."""

import json

from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.anthropic_steps import browse, hand_in
from tests.fakes.block_kit import shown_text

PAGE = ("https://www.ibge.gov.br/pnad", None, "A desocupação caiu <!channel>.")


def test_a_mention_gets_a_checked_reading_and_another_the_web(serving, slack):
    reading = {"reading": "A colheita barateou os alimentos.", "about": ["~safra recorde de grãos"]}
    with FakeAnthropic() as api:
        claude = {"anthropic_api_key": api.key, "anthropic_base_url": api.url}
        with serving(**claude, web_domains="IBGE.gov.br, bcb.gov.br") as product:
            api.script(hand_in(reading))
            explained = product.mention("O que a ata 5 diz sobre a safra?")
            api.script(browse(PAGE))
            posted = slack.reply_to(slack.mention("busca na web o desemprego de agosto"))
    assert all(words in explained for words in ("Leitura do Claude", "colheita", "A safra recorde"))
    assert all(words in shown_text(posted) for words in ("Da web", "desocupação", "sem data"))
    assert PAGE[0] in json.dumps(posted["blocks"])
    assert "<!channel>" not in posted["text"]
    assert api.requests[-1]["tools"][0]["allowed_domains"] == ["ibge.gov.br", "bcb.gov.br"]
    assert api.refused == []
