"""Telling linear time from quadratic, whatever the machine's speed and load."""

import time
import timeit

_TIMES = 8


def outgrows_its_input(run, size):
    """Whether `run(size)` costs the CPU far more than its share of an eighth of the size."""

    def seconds(size):
        return timeit.timeit(lambda: run(size), timer=time.thread_time, number=1)

    def is_steep():
        """Quadratic time gives a ratio of 64, and every time. Noise does not repeat."""
        short = seconds(size // _TIMES)
        return seconds(size) > 3 * _TIMES * short

    run(size // _TIMES**2)  # compiles the patterns
    return all(is_steep() for _ in range(5))
