"""Build an index and make it live without the gate, whose golden set suits only the real data."""

from bot.settings import Settings
from bot.wiring import open_services

if __name__ == "__main__":
    with open_services(Settings()) as services:
        services.generations.swap(services.generations.build(services.source.read().snapshot))
