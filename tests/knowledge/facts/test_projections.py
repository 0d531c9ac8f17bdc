import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes.meetings import facts_of

OURS = "No cenário de referência, o Copom projeta inflação"
TABLE = [
    ["Índice", "2041", "2042", "3º tri 2042"],
    ["IPCA livres", "4,4", "3,3", "3,0"],
    ["IPCA", "4,5", "3,4", "3,1"],
    ["IPCA administrados", "-0,7", "3,9", "n.d."],
]


def read(*paragraphs, **more):
    return facts_of(*paragraphs, **more).to_json()


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        (" em 4,1% para 2041 e 3,3% para 2042.", {"2041": 4.1, "2042": 3.3}),
        (" de 4,1% em 2041 e de 3,3% em 2042.", {"2041": 4.1, "2042": 3.3}),
        (" para 2041 e 2042 em 4,1% e 3,3%, respectivamente.", {"2041": 4.1, "2042": 3.3}),
        (" em torno de 3,6 % para 2041 e 2042.", {"2041": 3.6, "2042": 3.6}),
        (
            " para 2042 e para o segundo trimestre de 2043 em 3,5%, e 3,1%.",
            {"2042": 3.5, "2043Q2": 3.1},
        ),
        (" para o 1T43 em 3,2%, acima da meta de 3%.", {"2043Q1": 3.2}),
        (" para 2042 que passou de 3,5% para 3,8%.", {"2042": 3.8}),
        (" para 2042 em 3,8%, ante 3,5% na reunião anterior.", {"2042": 3.8}),
        (" em 3,8% para 2042 (era de 3,5% em janeiro).", {"2042": 3.8}),
        (" para 2042 acima do teto de 4,5%.", {}),
        (" para 2042 ligeiramente abaixo de 3,0%.", {}),
        (" para 2041, 2042 e 2043 em 4,1% e 3,3%.", {}),
        (" para 2042 entre 3,0% e 3,4%.", {}),
        (" que seria de 3,9% em 2042 com outro petróleo.", {}),
        (" supondo a Selic em 9,5% para 2042.", {}),
        (" de serviços em 5,2% para 2042.", {}),
    ],
)
def test_a_value_is_kept_only_when_it_surely_finds_its_period(rest, expected):
    assert read(OURS + rest)["projections"] == expected


def test_a_table_gives_each_index_by_the_name_of_its_row():
    found = read("Projeções no cenário de referência", TABLE)
    assert found["projections"] == {"2041": 4.5, "2042Q3": 3.1, "2042": 3.4}
    assert found["free"]["2042Q3"] == 3.0
    assert found["administered"] == {"2041": -0.7, "2042": 3.9}


def test_a_table_that_repeats_a_period_is_left_unread():
    table = [["Índice", "2042", "2042"], ["IPCA", "3,4", "3,1"]]
    assert read("Projeções no cenário de referência", table)["projections"] == {}


def test_a_projection_that_names_no_scenario_is_the_headline():
    assert read("A projeção de inflação do Copom para 2042 é de 3,4%.")["projections"] == {
        "2042": 3.4
    }


def test_a_document_that_contradicts_itself_loses_only_that_figure():
    found = read(f"{OURS} em 3,9% para o quarto trimestre de 2042.", TABLE)
    assert found["projections"] == {"2041": 4.5, "2042Q3": 3.1}


def test_the_ata_adds_figures_and_never_overrides_the_comunicado():
    found = read(f"{OURS} em 3,3% para 2042.", ata=[f"{OURS} em 4,0% para 2041 e 3,9% para 2042."])
    assert found["projections"] == {"2041": 4.0, "2042": 3.3}


def test_the_headline_is_the_scenario_on_the_focus_path_whatever_its_name():
    facts = facts_of(
        "O cenário de referência traz juros e câmbio inalterados, este em R$ 4,20/US$.",
        "As projeções para 2042, nos cenários de referência e mercado, são de 3,1% e 3,7%.",
    )
    assert [(s.name, s.rate_path, s.ipca["2042"].value) for s in facts.scenarios] == [
        ("market", "focus", 3.7),
        ("reference", "constant", 3.1),
    ]
    assert facts.fx.value == 4.2


def test_a_constant_selic_scenario_alone_is_no_headline():
    facts = facts_of("No cenário com juros constantes, o Copom projeta inflação em 2,9% para 2042.")
    assert facts.scenarios[0].ipca["2042"].value == 2.9
    assert facts.projections == {}


def test_decoys_beside_a_projection_are_not_taken_for_it():
    found = read(
        f"{OURS} em 3,3% para 2042. Esse cenário supõe juros que chegam a 8,25% em 2043. "
        "Nele, o petróleo sobe 2% ao ano e fecha 2041 em US$90/barril. "
        "As projeções para os preços administrados são de -1,1% em 2041 e 4,4% em 2042."
    )
    assert (found["projections"], found["fx"]) == ({"2042": 3.3}, None)
    assert found["administered"] == {"2041": -1.1, "2042": 4.4}


@pytest.mark.parametrize(
    "written", ["R$4,85/US$", "R$ 4,85 /US$*", "USD/BRL 4,85", "R$/US$ 4,85", "4,85 R$/US$"]
)
def test_the_starting_exchange_rate_is_read_in_each_format(written):
    assert (
        read(f"No cenário de referência, o câmbio parte de {written} e segue a PPC.")["fx"] == 4.85
    )


def test_a_year_end_exchange_rate_is_not_a_starting_one():
    facts = facts_of(f"{OURS} em 3,3% para 2042. Esse cenário leva o câmbio a R$4,60/US$ em 2042.")
    assert facts.fx is None
    assert "4,60" in facts.headline.fx_path.text


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        ("Na pesquisa Focus, as expectativas de inflação são de 4,25% para 2042.", {"2042": 4.25}),
        (
            (
                "As expectativas de inflação do Focus estão em 4,0% para 2041. "
                "As projeções para 2042 ficam em 3,5%."
            ),
            {"2041": 4.0, "2042": 3.5},
        ),
        ("As expectativas de inflação do Focus para 2042 superam a meta, de 3,0%.", {}),
        ("As expectativas do Focus para a Selic estão em 9,0% para 2042.", {}),
    ],
)
def test_quoted_focus_figures_are_kept_apart_from_the_copoms_and_the_target(paragraph, expected):
    found = read(paragraph)
    assert (found["focus_ipca"], found["projections"]) == (expected, {})


@pytest.mark.parametrize(
    ("paragraph", "horizon"),
    [
        ("O Comitê mira o terceiro trimestre de 2042, atual horizonte relevante.", "2042Q3"),
        ("O Comitê mira o ano de 2042, atual horizonte relevante.", "2042"),
        ("O horizonte relevante, agora o 1º trimestre de 2043, orienta o Comitê.", "2043Q1"),
        (
            "Conta o quarto trimestre de 2042, o horizonte relevante a partir da próxima decisão.",
            None,
        ),
        ("A meta vale no horizonte relevante, que inclui os anos de 2041 e 2042.", None),
    ],
)
def test_the_horizon_is_this_meetings_own(paragraph, horizon):
    assert read(paragraph)["horizon"] == horizon


@given(
    st.dictionaries(st.integers(2041, 2049), st.integers(-20, 150), min_size=1, max_size=4),
    st.booleans(),
)
def test_any_list_of_projections_is_read_back(tenths, interleaved):
    def listed(items):
        return " e ".join(filter(None, [", ".join(items[:-1]), items[-1]]))

    years, values = (
        list(map(str, tenths)),
        [f"{t / 10}%".replace(".", ",") for t in tenths.values()],
    )
    pairs = [f"{value} para {year}" for value, year in zip(values, years, strict=True)]
    rest = f"em {listed(pairs)}" if interleaved else f"para {listed(years)} em {listed(values)}"
    assert read(f"{OURS} {rest}.")["projections"] == {str(y): t / 10 for y, t in tenths.items()}


@pytest.mark.parametrize(
    ("heading", "period"),
    [
        *((quarter, "2043Q1") for quarter in ("2043.I", "2043-I", "I/2043", "2043 T1", "T1 2043")),
        *((quarter, "2043Q2") for quarter in ("2043.II", "2T43", "2T2043", "2043Q2", "2º tri/43")),
        *((quarter, "2043Q3") for quarter in ("III tri 2043", "3.º trim. de 2043", "3º T/2043")),
        ("2043.IV", "2043Q4"),
        ("2043*", "2043"),
        *((unknown, None) for unknown in ("2043.1", "jun/2043", "1º sem 2043", "2043-44")),
        *((unknown, None) for unknown in ("Meta 2043", "média 2043", "2043 (anterior)")),
    ],
)
def test_a_heading_is_its_period_or_none_and_never_just_the_year_in_it(heading, period):
    table = [["Índice", "2041", heading], ["IPCA", "4,5", "3,1"]]
    found = read("Projeções no cenário de referência", table)["projections"]
    assert found == {"2041": 4.5} | ({period: 3.1} if period else {})


def test_a_heading_may_take_two_rows():
    table = [["", "", "1º tri"], ["Índice", "2041", "2043"], ["IPCA", "4,5", "3,1"]]
    found = read("Projeções no cenário de referência", table)["projections"]
    assert found == {"2041": 4.5, "2043Q1": 3.1}


def test_a_sentence_may_name_a_quarter_as_a_table_does():
    found = read("A projeção de inflação do Copom para 2043.I é de 3,4%.")["projections"]
    assert found == {"2043Q1": 3.4}
