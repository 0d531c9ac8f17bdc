"""Every setting, read from the environment or `.env`. `.env.example` explains each."""

import re
from pathlib import Path
from typing import Annotated

from platformdirs import user_cache_path, user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    HttpUrl,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from knowledge.errors import CopomError
from knowledge.sources.files import encoding_of


def _split(value: object) -> object:
    return value.replace(",", " ").replace(";", " ").split() if isinstance(value, str) else value


def _checked_url(url: str) -> str:
    try:
        HttpUrl(url)
    except ValidationError:
        raise ValueError("must be a URL that starts with http:// or https://") from None
    return url


def _checked_domain(domain: str) -> str:
    if not re.fullmatch(r"([a-z0-9-]+\.)+[a-z]{2,}", domain.lower()):
        raise ValueError("give bare domains, such as bcb.gov.br, with no https:// or path")
    return domain.lower()


Domain = Annotated[str, AfterValidator(_checked_domain)]
UrlAsTyped = Annotated[str, AfterValidator(_checked_url)]  # HttpUrl would drop a ":443"
Channels = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="COPOM_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        populate_by_name=True,
        str_strip_whitespace=True,
    )

    source: str = "bcb"
    data_dir: Path = Field(default_factory=lambda: user_data_path("copom"))
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("copom"))
    bcb_url: HttpUrl = HttpUrl("https://www.bcb.gov.br")
    focus_url: HttpUrl = HttpUrl("https://olinda.bcb.gov.br")
    sgs_url: HttpUrl | None = None  # unset, it follows `bcb_url`

    embedding_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    rerank_model: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    qdrant_url: UrlAsTyped | None = None
    qdrant_api_key: SecretStr | None = None

    slack_bot_token: SecretStr | None = Field(None, validation_alias="SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = Field(None, validation_alias="SLACK_APP_TOKEN")
    slack_api_url: HttpUrl = Field(
        HttpUrl("https://slack.com/api/"), validation_alias="SLACK_API_URL"
    )
    allowed_channels: Channels = ()
    allow_shared_channels: bool = False
    digest_channels: Channels = ()
    operators_channel: str | None = None
    post_preview: bool = False
    post_focus_note: bool = False
    workers: PositiveInt = 8
    queue_size: PositiveInt = 200

    anthropic_api_key: SecretStr | None = Field(None, validation_alias="ANTHROPIC_API_KEY")
    anthropic_base_url: HttpUrl | None = Field(None, validation_alias="ANTHROPIC_BASE_URL")
    model: str = "claude-haiku-5-5"
    judge_model: str = "claude-sonnet-5-6"
    deadline_seconds: PositiveFloat = 20
    max_model_calls: PositiveInt = 5
    max_question_tokens: PositiveInt = 150_000
    user_questions_per_minute: PositiveInt = 10
    daily_budget_usd: NonNegativeFloat = 5
    eval_daily_budget_usd: NonNegativeFloat = 10
    web_domains: Annotated[tuple[Domain, ...], NoDecode, BeforeValidator(_split)] = ()

    slang_file: Path | None = None

    library_dir: Path | None = None
    library_channels: Channels = ()

    gate_threshold: float = Field(0.70, ge=0, le=1)
    golden_file: Path | None = None

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    api_token: SecretStr | None = None
    public_url: HttpUrl | None = None

    trace_retention_days: PositiveInt = 30
    export_question_text: bool = False

    @field_validator("source")
    @classmethod
    def _name_or_whole_path(cls, source: str) -> str:
        """Two terminals in different folders must mean the same source by it."""
        named = source.lower() in ("bcb", "sample")
        return source.lower() if named else str(Path(source).expanduser().resolve())

    @field_validator("data_dir", "cache_dir", "golden_file", "library_dir", "slang_file")
    @classmethod
    def _whole_path(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().resolve()


def env_file_encoding() -> str:
    """As Notepad or PowerShell may have saved it."""
    path = Path(str(Settings.model_config["env_file"]))
    try:
        content = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise CopomError(f"{path.resolve()}: {error.strerror}.") from None
    if (encoding := encoding_of(content)) is None:
        raise CopomError(f"{path.resolve()} can't be read as text: save it as UTF-8.")
    return encoding


def load_settings(**overrides: object) -> Settings:
    """Read the settings, with the command line's options on top."""
    given = {name: value for name, value in overrides.items() if value is not None}
    try:
        return Settings(_env_file_encoding=env_file_encoding(), **given)  # type: ignore[arg-type]
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        variable = name if name.isupper() else f"COPOM_{name.upper()}"
        raise CopomError(f"{variable}: {problem['msg']}.") from None
