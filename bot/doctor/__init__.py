"""`copom doctor`: each thing that the bot depends on, checked, with how to fix it."""

from functools import partial

from bot.doctor.diagnosis import Diagnosis, check
from bot.doctor.machine import check_library, check_model, consistent_settings, sound_state
from bot.doctor.services import (
    check_anthropic,
    check_collector,
    check_qdrant,
    check_slack,
    check_source,
)
from bot.settings import Settings


def diagnose(settings: Settings) -> list[Diagnosis]:
    """Nothing is changed or posted, so this can run beside `serve`."""
    return [
        check("Settings", partial(consistent_settings, settings), "Correct COPOM_GOLDEN_FILE."),
        check(
            "Stored state",
            partial(sound_state, settings),
            "docs/operations.md says what each holds.",
        ),
        *(
            check_model(settings, model)
            for model in (settings.embedding_model, settings.rerank_model)
        ),
        check_library(settings),
        *check_slack(settings),
        *check_anthropic(settings),
        check_qdrant(settings),
        *check_source(settings),
        check_collector(),
    ]
