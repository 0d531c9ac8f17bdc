import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.questions.asks import Search
from knowledge.writers.claude.draft import ReadingPart
from knowledge.writers.claude.evidence import Gathered
from knowledge.writers.claude.readings import breach
from tests.fakes.anthropic_steps import failure, findings, hand_in, last_words, say
from tests.knowledge.writers.claude.conftest import HARVEST

TRUE = "A colheita farta barateou os alimentos no atacado."
READING = {"reading": TRUE, "about": ["~safra recorde de grãos"]}


@pytest.fixture(scope="module")
def rule_broken(sample_generation):
    evidence = Gathered(sample_generation, "pt")
    evidence.search(Search(subject="", scope=HARVEST.ask.scope))

    def check(text, about="safra recorde de grãos"):
        id_ = next(id_ for id_, each in evidence.sentences.items() if about in each.text)
        return breach(ReadingPart(reading=text, about=(id_,)), evidence, sample_generation.corpus)

    return check


def test_a_reading_is_marked_as_claudes_and_stands_beside_its_source(api, ask):
    api.script(hand_in(READING))
    reading, source = ask().text.splitlines()
    assert reading == f"Leitura do Claude: {TRUE} [A5 §4]"
    assert source.startswith("“A safra recorde de grãos")
    check = api.requests[1]
    assert "<cited>A safra recorde" in last_words(check)
    assert "<after>A volta das chuvas" in last_words(check)
    assert ("tools" not in check, check["output_config"].keys()) == (True, {"effort", "format"})


@pytest.mark.parametrize(
    "check",
    [
        findings("certainty"),
        findings(),
        say("Tudo certo."),
        say(stop_reason="refusal"),
        failure(529),
    ],
)
def test_a_reading_that_fails_or_is_not_checked_is_dropped_and_its_quote_stays(api, ask, check):
    api.script(hand_in(READING), check)
    reply = ask()
    assert "colheita" not in reply.text
    assert (reply.writer, reply.status, reply.citations[0].tag) == ("claude", "answered", "A5 §4")


def test_each_reading_has_its_own_verdict(api, ask):
    other = {"reading": "A energia ficou mais cara.", "about": ["~volta das chuvas"]}
    api.script(hand_in(other, READING), findings("direction", "none"))
    text = ask().text
    assert (TRUE in text, "mais cara" in text) == (True, False)


def test_the_check_counts_toward_the_calls_and_the_budget(api, ask, new_writer):
    api.script(hand_in(READING))
    writer = new_writer(model_calls=1)
    assert TRUE not in ask(writer=writer).text
    unchecked = writer.spent_today()
    usage = {"input_tokens": 10_000, "output_tokens": 2_000_000}
    api.script(hand_in(READING), lambda request: findings("none")(request) | {"usage": usage})
    assert TRUE in ask().text
    assert writer.spent_today() - unchecked > 1


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Os alimentos caíram 3%.", "figure"),
        ("Os alimentos caíram três por cento.", "figure"),
        ("O corte foi de meio ponto.", "figure"),
        ("O corte foi de ½.", "figure"),
        ("A safra-31 ajudou.", "figure"),
        ("O placar foi cinco a dois.", "figure"),
        ("A safra ajudou em março.", "figure"),
        ("The harvest helped in May.", "figure"),
        ("The cut was a quarter-point.", "figure"),
        ("A safra está em exemplo.com para quem quiser.", "figure"),
        ("A safra ajudou <!channel>.", "figure"),
        ("A safra ajudou, e todos concordaram.", "borrowed"),
        ("A decisão foi unânime.", "borrowed"),
        ("A safra ajuda no ano que vem.", "borrowed"),
        ("A safra ajudou, disse o diretor sigma.", "borrowed"),
        ("A safra da Argentina ajudou.", "name"),
        ("A safra ajudou. Haddad comemorou.", "name"),
        ("A safra foi “histórica”.", "quotation"),
        (TRUE, None),
        ("Segundo o Comitê, a “safra recorde” ajudou. Alimentos ficaram mais baratos.", None),
        ("The Committee says that a record harvest may have cut food prices.", None),
    ],
)
def test_code_rules_out_figures_dates_and_names_whatever_the_checker_says(rule_broken, text, rule):
    assert rule_broken(text) == rule


def test_a_tally_or_a_name_may_be_borrowed_from_the_cited_sentence(rule_broken):
    assert rule_broken("All members welcome the improvement.", "Todos os membros") is None
    assert rule_broken("O Diretor Sigma queria um corte maior.", "Diretor Sigma e") is None


@given(st.characters(categories=["N", "S", "C"]).filter(lambda char: not char.isspace()))
def test_no_numeral_symbol_or_hidden_character_passes(rule_broken, char):
    assert rule_broken(f"A safra ajudou {char} o atacado.") == "figure"


def test_a_reading_that_breaks_a_rule_costs_no_check(api, ask):
    api.script(hand_in(READING | {"reading": "A safra subiu 9%."}))
    assert "9%" not in ask().text
    assert len(api.requests) == 1
