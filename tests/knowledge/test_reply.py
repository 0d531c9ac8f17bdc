from knowledge.reply import Citation, Quote, Reply, Run, Table, line, quote


def cited(meeting):
    return Citation(
        document="ata", meeting=meeting, quote="Uma frase.", url="u", label="Ata", tag=f"A{meeting}"
    )


def test_citations_come_once_each_in_order_of_appearance():
    reply = Reply(blocks=(line("a", citing=[cited(2)]), quote(cited(1)), quote(cited(2))))
    assert [citation["meeting"] for citation in reply.to_json()["citations"]] == [2, 1]


def test_plain_text_shows_changes_tables_and_sources():
    runs = (Run(text="bem ", style="dropped"), Run(text="pouco ", style="added"), Run(text="alto"))
    table = Table(header=("Ano", "IPCA"), rows=(("2031", "4,1"),))
    reply = Reply(blocks=(Quote(lead="Mudou:", runs=runs, citations=(cited(2),)), table))
    assert reply.text == "Mudou: “[-bem -][+pouco +]alto” [A2]\nAno   IPCA\n2031   4,1"
