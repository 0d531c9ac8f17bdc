"""Build an index and make it live with no gate, whose golden set doesn't hold of invented atas."""

from bot.settings import Settings
from bot.wiring import open_services

if __name__ == "__main__":
    with open_services(Settings()) as services:
        services.generations.swap(services.generations.build(services.source.read().snapshot))
