import re
from contextlib import closing
from pathlib import Path

import pytest

from bot.settings import Settings, load_settings
from knowledge.errors import CopomError
from knowledge.index.store import connect

EXAMPLE = Path(__file__).resolve().parents[2] / ".env.example"


def test_the_example_file_names_every_setting_with_its_default(tmp_path):
    lines = re.findall(r"^# ([A-Z_]+=.*)$", EXAMPLE.read_text(), re.MULTILINE)
    names = {line.partition("=")[0] for line in lines if not line.startswith("OTEL_")}
    fields = Settings.model_fields.items()
    assert names == {field.validation_alias or f"COPOM_{name.upper()}" for name, field in fields}
    (tmp_path / ".env").write_text("\n".join(lines))
    assert Settings(_env_file=tmp_path / ".env") == Settings()


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.setitem(Settings.model_config, "env_file", tmp_path / ".env")
    return tmp_path / ".env"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(env_file, encoding):
    lines = "copom_digest_channels = C1; C2 \r\n# produção\r\nCOPOM_API_TOKEN=é9$Zq#x!ã\r\n"
    env_file.write_bytes(lines.encode(encoding))
    settings = load_settings()
    assert settings.digest_channels == ("C1", "C2")
    assert settings.api_token.get_secret_value() == "é9$Zq#x!ã"


def test_a_file_that_is_not_text_is_named(env_file):
    env_file.write_bytes(b"\x81\x00\x8d" * 9)
    with pytest.raises(CopomError, match=r"\.env can't be read as text"):
        load_settings()


@pytest.mark.parametrize(
    ("url", "reached"),
    [
        ("https://q.example:443", "https://q.example:443"),
        ("http://q.example:80/", "http://q.example:80"),
        ("http://q.example", "http://q.example:6333"),
    ],
)
def test_qdrant_is_reached_on_the_port_that_was_typed(url, reached):
    with closing(connect(Settings(qdrant_url=url).qdrant_url, None, 1)) as client:
        assert client.http.client.host.rstrip("/") == reached


@pytest.mark.parametrize(
    "variable", ["COPOM_PORT", "COPOM_GATE_THRESHOLD", "ANTHROPIC_BASE_URL", "COPOM_QDRANT_URL"]
)
def test_a_wrong_setting_is_one_line_that_names_the_variable_and_not_its_value(
    monkeypatch, variable
):
    monkeypatch.setenv(variable, "hunter2")
    with pytest.raises(CopomError) as raised:
        load_settings()
    assert re.fullmatch(f"{variable}: [^\n]+", str(raised.value))
    assert "hunter2" not in str(raised.value)
