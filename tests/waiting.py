"""Waiting, for tests that cross threads or processes. A slow machine only makes it longer."""

import time

import httpx2

PATIENCE = 180  # seconds: the limit on any wait, which only a hang should reach


def wait_until(condition, timeout=PATIENCE):
    """Return the condition's first truthy value, or fail the test."""
    start = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - start
        assert waited < timeout, f"the condition did not hold within {timeout} s"
        time.sleep(min(0.002 + waited / 20, 0.1))
    return value


def patient_client(url, **options):
    """For a server on loopback. It reuses no connection, which the server may be about to close."""
    return httpx2.Client(
        base_url=url,
        timeout=PATIENCE,
        limits=httpx2.Limits(max_keepalive_connections=0),
        follow_redirects=True,
        trust_env=False,
        verify=False,  # there is no TLS, and loading the certificates is slow
        **options,
    )
