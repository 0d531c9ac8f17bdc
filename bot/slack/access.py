"""Where the bot answers."""

from bot.settings import Settings


def channel_refusal(settings: Settings, channel: str, *, shared: bool) -> str | None:
    """The notice that declines this conversation, if one does."""
    if shared and not settings.allow_shared_channels:
        return "shared_channel"
    direct = channel.startswith("D")
    if settings.allowed_channels and not direct and channel not in settings.allowed_channels:
        return "other_channel"
    return None


def may_use_library(settings: Settings, channel: str, *, shared: bool) -> bool:
    return channel in settings.library_channels and not shared
