"""The standard `OTEL_*` variables."""

import os
from typing import Literal
from urllib.parse import urlsplit

from dotenv import dotenv_values

from bot.settings import Settings, env_file_encoding
from knowledge.errors import CopomError

Signal = Literal["traces", "metrics"]


def prepare() -> None:
    """Make the environment, which is all that the SDK reads, say what the operator meant."""
    if env_file := Settings.model_config["env_file"]:
        for name, value in dotenv_values(str(env_file), encoding=env_file_encoding()).items():
            if name.startswith("OTEL_") and value:
                os.environ.setdefault(name, value)
    os.environ.setdefault("OTEL_SERVICE_NAME", "copom")
    # The audit trail and `timings_ms` need the spans, so this switch only stops their export.
    if os.environ.pop("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        os.environ.update(OTEL_TRACES_EXPORTER="none", OTEL_METRICS_EXPORTER="none")


def endpoint(signal: Signal) -> str | None:
    """Where the signal is to be sent, if anywhere."""
    variable, url = _setting(signal, "ENDPOINT")
    if not url or os.environ.get(f"OTEL_{signal.upper()}_EXPORTER") == "none":
        return None
    if urlsplit(url).scheme not in ("http", "https"):
        raise CopomError(f"{variable}: must be a URL that starts with http:// or https://.")
    named, protocol = _setting(signal, "PROTOCOL")
    if protocol not in ("", "http/protobuf"):
        raise CopomError(f"{named}: only http/protobuf is supported, usually on port 4318.")
    return url if signal.upper() in variable else f"{url.rstrip('/')}/v1/{signal}"


def _setting(signal: Signal, name: str) -> tuple[str, str]:
    own = f"OTEL_EXPORTER_OTLP_{signal.upper()}_{name}"
    variable = own if os.environ.get(own) else f"OTEL_EXPORTER_OTLP_{name}"
    return variable, os.environ.get(variable, "").strip()
