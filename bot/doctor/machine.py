"""Checks of what is on this machine."""

import os

from bot.doctor.diagnosis import Diagnosis, FaultError, check
from bot.settings import Settings
from bot.slack.access import channel_refusal
from bot.slang import read_slang
from bot.web.access import is_loopback
from evals.cases import read_cases
from knowledge.errors import CopomError
from knowledge.index import models
from knowledge.library.folder import entries
from knowledge.storage import check_file


def consistent_settings(settings: Settings) -> str:
    folders = {"COPOM_DATA_DIR": settings.data_dir, "COPOM_CACHE_DIR": settings.cache_dir}
    for variable, folder in folders.items():
        nearest = next(
            path for path in (folder, *folder.absolute().parents) if os.path.lexists(path)
        )
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise FaultError(f"{folder} can't be written.", f"Change its owner, or {variable}.")
    if not (is_loopback(settings.host) or settings.api_token):
        raise FaultError("COPOM_HOST is not loopback.", "Set COPOM_API_TOKEN too.")
    if settings.golden_file:
        read_cases(settings.golden_file)
    if settings.slang_file:
        read_slang(settings.slang_file)
    return f"the state is in {settings.data_dir}."


def sound_state(settings: Settings) -> str:
    files = sorted(settings.data_dir.glob("*.sqlite3")) + sorted(
        settings.data_dir.glob("*/*.sqlite3")
    )
    for path in files:
        check_file(path)
    return f"{len(files)} SQLite files are sound."


def check_model(settings: Settings, model: str) -> Diagnosis:
    name = f"Model {model}"
    match models.is_sound(model, settings.cache_dir):
        case None:
            return Diagnosis(name, "skipped", "it is fetched when it is first needed.")
        case True:
            return Diagnosis(name, "ok", "it loads.")
        case False:
            fix = (
                "Start `copom serve`, which makes a cached model again; restore a folder of yours."
            )
            return Diagnosis(name, "failed", "its files are damaged.", fix)


def check_library(settings: Settings) -> Diagnosis:
    folder, channels = settings.library_dir, settings.library_channels
    if folder is None and not channels:
        return Diagnosis("Library", "skipped", "COPOM_LIBRARY_DIR is not set.")

    def probe() -> str:
        if folder is None:
            raise CopomError("COPOM_LIBRARY_CHANNELS is set, but there is no folder.")
        if not (folder.is_dir() and os.access(folder, os.R_OK | os.X_OK)):
            raise CopomError(f"{folder} is not a folder that can be read.")
        if settings.data_dir.is_relative_to(folder):
            raise CopomError(f"{folder} holds COPOM_DATA_DIR, whose files are not the desk's.")
        for channel in channels:
            if channel_refusal(settings, channel, shared=False):
                raise FaultError(
                    f"the bot doesn't answer in {channel}.", "Add it to COPOM_ALLOWED_CHANNELS."
                )
        where = ", ".join(channels) or "no channel of Slack"
        return f"{folder} has {len(list(entries(folder)))} files, which answer in {where}."

    return check("Library", probe, "Set COPOM_LIBRARY_DIR to the folder of the desk's files.")
