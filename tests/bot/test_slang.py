"""The desk's own words, and the meeting that a forwarded message dates, through the real desk."""

import pytest

from bot.settings import Settings
from bot.slang import read_slang
from bot.wiring import open_services
from knowledge.errors import CopomError
from knowledge.progress import silent

QUESTION = "Quantas JABUTICABAS azedas houve em 2031?"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("slang") / "gírias.csv"


@pytest.fixture(scope="module")
def desk(path, tmp_path_factory, shared_models):
    path.write_text("slang;meaning\n")
    settings = Settings(source="sample", data_dir=tmp_path_factory.mktemp("data"), slang_file=path)
    with open_services(settings) as services:
        services.reindexer.ensure_live(silent)
        yield services.desk


def test_a_change_to_the_file_counts_at_once_and_a_bad_one_loses_nothing(desk, path, caplog):
    assert desk.ask(QUESTION).status == "abstained"
    path.write_text("slang;meaning\njabuticabas azedas;cortes de 0,50 p.p.\n")
    assert desk.ask(QUESTION).results[0].meetings == (6,)
    path.write_text("slang;meaning\njabuticabas azedas;\n")
    assert desk.ask(QUESTION).results[0].meetings == (6,)
    assert "line 2" in caplog.text
    path.unlink()
    assert desk.ask(QUESTION).results[0].meetings == (6,)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Slang;Meaning\r\nMão  Pesada;alta, de 100\r\n", "cp1252"),
        ('sep=,\nmeaning,slang,note\n\n"alta, de 100",mão pesada,\n', "utf-8-sig"),
        ("slang\tmeaning\r\nMAO PESADA\talta, de 100", "utf-16"),
    ],
)
def test_it_reads_as_excel_or_notepad_saves_it(tmp_path, text, encoding):
    (path := tmp_path / "slang.csv").write_bytes(text.encode(encoding))
    assert read_slang(path) == {"mao pesada": "alta, de 100"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("paulada;alta", "no header line with the columns slang, meaning"),
        ("slang;meaning\n50;alta", "line 2: give the slang"),
        ("slang;meaning\npaulada;alta\nPaulada;corte", "line 3: 'Paulada' already means 'alta'"),
        (None, "No such file"),
    ],
)
def test_a_bad_file_stops_the_start_with_its_cause(tmp_path, text, cause):
    path = tmp_path / "slang.csv"
    if text:
        path.write_text(text)
    settings = Settings(source="sample", data_dir=tmp_path, slang_file=path)
    with pytest.raises(CopomError, match=f"COPOM_SLANG_FILE: .*{cause}"), open_services(settings):
        pass


@pytest.mark.parametrize(
    ("text", "meeting"),
    [
        ("O Copom de maio de 2031 foi duro. Em junho de 2031 nem tanto.", 3),
        ("Lembram de maio de 2031?", 3),
        ("The August 2031 meeting was split", 5),
        ("O IPCA de maio de 2031 veio alto", None),
        ("Nada aconteceu em abril de 2031, nem em 2030", None),
        ("Bom dia", None),
    ],
)
def test_a_forwarded_message_may_name_its_meeting_by_date(desk, text, meeting):
    assert desk.dated_meeting(text) == meeting
