import shutil
from contextlib import closing

from knowledge.sources.folder import FolderSource
from knowledge.sources.source import SAMPLE
from tests.jobs.rig import Clock, Rig


def test_an_unreadable_table_is_named_and_excels_other_tables_go_live(
    tmp_path, encoders, channels, caplog
):
    folder = shutil.copytree(SAMPLE, tmp_path / "source")
    annual = folder / "focus/anuais.csv"
    annual.write_bytes(annual.read_text(encoding="utf-8").encode("cp1252"))
    (folder / "focus/trimestrais.csv").write_text("?")
    source, clock = FolderSource(folder, invented=True), Clock("2031-09-24 12:00")
    with closing(Rig(tmp_path / "data", source, encoders, channels, clock)) as rig:
        assert rig.reindexer.ensure_live().corpus.focus.newest("Câmbio", "2032").median == 4.5
    (error,) = (record.message for record in caplog.records if record.levelname == "ERROR")
    assert "trimestrais.csv: no header line" in error
