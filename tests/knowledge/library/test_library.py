import os
import sys
from contextlib import closing

import pytest

from knowledge.library import reader
from knowledge.library.folder import MOST_BYTES, entries
from knowledge.library.formats import UnreadableError
from knowledge.library.library import SAMPLE, Library
from knowledge.library.search import search_files
from knowledge.library.status import describe_library
from tests.fakes.files import drawn_pdf, printed

NOTE = "Compramos jabuticaba a termo."


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files").mkdir()
    return tmp_path / "files"


@pytest.fixture
def library(folder, tmp_path):
    with closing(Library(folder, tmp_path / "data" / "library.sqlite3")) as library:
        yield library


@pytest.fixture
def in_process(monkeypatch):
    """Spares starting a process for each file."""
    monkeypatch.setattr(
        "knowledge.library.library.read_apart", lambda data, suffix, _: reader._read(data, suffix)
    )


def stored(tmp_path):
    return b"".join(path.read_bytes() for path in (tmp_path / "data").iterdir())


def quotes(library, encoders, subject, language="pt"):
    return [hit.quote for hit in search_files(library, encoders, subject, library.files, language)]


@pytest.mark.parametrize("how", ["deleted", "rewritten", "folder deleted"])
@pytest.mark.usefixtures("in_process")
def test_text_that_goes_leaves_the_disk(library, folder, tmp_path, encoders, how):
    secret = folder / "sigiloso.txt"
    secret.write_text("\n\n".join(f"Item {n}. {NOTE}" for n in range(500)))
    (folder / "outro.txt").write_text("\n\n".join(f"Vendemos {n} sacas." for n in range(500)))
    library.sync()
    assert b"jabuticab" in stored(tmp_path)

    if how == "rewritten":
        secret.write_text("Nada a declarar.")
    else:
        secret.unlink()
    if how == "folder deleted":
        folder.rename(tmp_path / "elsewhere")
    assert quotes(library, encoders, "jabuticaba") == []  # even before the next sync
    library.sync()
    assert b"abuticab" not in stored(tmp_path)
    assert (b"sigiloso" in stored(tmp_path)) == (how == "rewritten")
    assert bool(quotes(library, encoders, "sacas")) == (how != "folder deleted")


@pytest.mark.usefixtures("in_process")
def test_a_duplicate_is_indexed_once_and_outlives_its_twin(library, folder, encoders):
    (folder / "a.txt").write_text(NOTE)
    (folder / "a (1).txt").write_text(f"{NOTE}\r\n", encoding="utf-16")
    library.sync()
    assert describe_library(library).duplicates == {"a (1).txt": "a.txt"}
    assert library.frequencies["jabuticab"] == 1
    (folder / "a.txt").unlink()
    library.sync()
    assert quotes(library, encoders, "jabuticaba") == [NOTE]


def test_what_cannot_be_read_is_named_and_holds_nothing_back(library, folder, tmp_path):
    (tmp_path / "outside.txt").write_text(NOTE)
    (folder / "link.txt").symlink_to(tmp_path / "outside.txt")
    (folder / "up").symlink_to(tmp_path)
    os.mkfifo(folder / "pipe.txt")
    (folder / "half.pdf").write_bytes(drawn_pdf(printed(NOTE))[:60])
    (folder / "book.xlsx").touch()
    (folder / "~$open.docx").touch()
    with (folder / "huge.txt").open("wb") as huge:
        huge.truncate(MOST_BYTES + 1)
    (folder / "sub").mkdir()
    (folder / "sub" / "GOOD.TXT").write_text("Vendemos café.")
    library.sync()
    assert [file.name for file in library.files] == ["sub/GOOD.TXT"]
    assert {name: why[:16] for name, why in describe_library(library).skipped.items()} == {
        "link.txt": "a link that lead",
        "up": "a link that lead",
        "pipe.txt": "not a plain file",
        "half.pdf": "damaged, incompl",
        "book.xlsx": "not PDF, Word (.",
        "huge.txt": "over 50 MB: spli",
    }
    assert b"abuticab" not in stored(tmp_path)


@pytest.mark.parametrize("fault", ["any(iter(int, 1))", "__import__('os').abort()"])
def test_a_reader_that_hangs_or_crashes_costs_one_file_once(library, folder, monkeypatch, fault):
    broken = f"from knowledge.library import reader as r; r.read_file = lambda *_: {fault}"
    command = (sys.executable, "-c", f"{broken}; import sys; r._main(*sys.argv[1:])")
    monkeypatch.setattr(reader, "_COMMAND", command)
    monkeypatch.setattr(reader, "CPU_SECONDS", 1)
    (folder / "trap.pdf").write_text(NOTE)
    library.sync()
    assert "crashed the reader" in describe_library(library).skipped["trap.pdf"]
    library.sync(lambda *step: pytest.fail("It was read again."))


@pytest.mark.usefixtures("in_process")
def test_a_file_that_is_being_written_waits(library, folder):
    (folder / "a.txt").write_text("Não vamos")
    library.sync(quiet_seconds=3600)
    assert library.listed == ()
    (listed,) = entries(folder)
    (folder / "a.txt").write_text("Não vamos vender.")
    with pytest.raises(UnreadableError, match="still being written"):
        listed.read()


@pytest.mark.usefixtures("in_process")
def test_a_damaged_store_is_made_again_and_no_folder_empties_it(folder, tmp_path):
    store = tmp_path / "data" / "library.sqlite3"
    store.parent.mkdir()
    store.write_bytes(b"damaged" * 999)
    (folder / "a.txt").write_text(NOTE)
    for setting in (folder, None):
        with closing(Library(setting, store)) as library:
            library.sync()
            assert (b"jabuticaba" in stored(tmp_path)) == bool(setting)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    with closing(Library(SAMPLE, tmp_path_factory.mktemp("data") / "library.sqlite3")) as library:
        library.sync()
        yield library


@pytest.mark.parametrize(
    ("subject", "language", "said"),
    [
        ("onde termina o ciclo de cortes?", "pt", "7,50%"),
        ("qual é a nossa posição?", "pt", "miolo da curva"),
        ("calote das familias", "pt", "4,1%"),
        ("o que o Fundo Ipê acha?", "pt", "seca"),
        ("output gap", "en", "0,3%"),
    ],
)
def test_the_best_quote_answers(sample, encoders, subject, language, said):
    assert said in quotes(sample, encoders, subject, language)[0]


@pytest.mark.parametrize(
    "subject",
    [
        "petróleo",
        "quanto cresce o PIB da China?",
        "quanto cresce o PIB em 2033?",
        "o que o Fundo Cedro acha?",
        "o que o galipolo disse da inflação?",
        "quando é a festa de fim de ano?",
        "o que diz?",
    ],
)
def test_the_nearest_passage_is_no_answer(sample, encoders, subject):
    assert quotes(sample, encoders, subject) == []
