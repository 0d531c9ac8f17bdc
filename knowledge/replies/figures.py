"""A meeting's exchange rate, and all its facts at once."""

from knowledge.facts.corpus import Corpus
from knowledge.facts.model import Scenario
from knowledge.replies.citations import cite
from knowledge.replies.composing import abstained, answered, name_of, not_on_file, quoted, sources
from knowledge.replies.decision import decision_lines
from knowledge.replies.projections import (
    horizon_line,
    in_words,
    projection_blocks,
    scenario_in_words,
)
from knowledge.replies.wording import Wording
from knowledge.reply import Block, Language, Reply, bold, bullet, line


def describe_exchange_rate(corpus: Corpus, meeting: int, language: Language) -> Reply:
    """The rate that each scenario assumes. One with a single rate leads."""
    if absent := not_on_file(corpus, meeting, language):
        return absent
    facts, say = corpus.facts(meeting), Wording("figures", language)
    name = name_of(corpus, meeting, language)
    having = [each for each in facts.scenarios if each.fx or each.fx_path]
    if not having:
        return abstained(language, say("no_exchange_rate", name=name))
    chosen = min(having, key=lambda each: each.fx is None)
    blocks: list[Block] = []
    for each in sorted(having, key=lambda each: each is not chosen):
        words, passage = _assumption(each, say), each.fx.passage if each.fx else each.fx_path
        citing = [cite(passage)] if passage else []
        lead = each is chosen
        blocks.append(
            line(bold(f"{name}: {words}"), citing=citing) if lead else bullet(words, citing=citing)
        )
        if passage and (lead or not each.fx):
            blocks.append(quoted(passage))
    return answered(language, *blocks)


def describe_facts(corpus: Corpus, meeting: int, language: Language) -> Reply:
    """Everything that was read; `data` is the JSON of `copom facts`."""
    if absent := not_on_file(corpus, meeting, language):
        return absent.changed(data={"meeting": meeting})
    facts, say = corpus.facts(meeting), Wording("figures", language)
    blocks = decision_lines(corpus, meeting, language) + projection_blocks(facts, language)
    if facts.headline is None and facts.fx:
        words = say("fx_at", rate=say.number(facts.fx.value))
        blocks.append(line(say("assumed", fx=words), citing=sources([facts.fx])))
    focus = facts.focus_ipca
    quoted_focus = say("quoted_focus", figures=in_words(focus, say))
    reply = answered(
        language,
        *blocks,
        horizon_line(facts, language),
        line(quoted_focus, citing=sources(focus.values())) if focus else None,
    )
    return reply.changed(
        data=facts.to_json(), status="answered" if reply.citations else "abstained"
    )


def _assumption(scenario: Scenario, say: Wording) -> str:
    described = scenario_in_words(Scenario(scenario.name, scenario.rate_path), say)
    if scenario.fx:
        return say("exchange_rate", rate=say.number(scenario.fx.value), scenario=described)
    return say("exchange_rate_path", scenario=described)
