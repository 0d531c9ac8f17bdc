import datetime as dt

import pytest

from knowledge.sources.bcb.mirror import sgs_beside

MARCH = dt.date(2029, 3, 1)


def test_a_new_month_and_a_revised_old_one_both_arrive(bcb, mirror):
    bcb.withhold(6)
    mirror.refresh()
    assert max(mirror.read().snapshot.prices["free"]) == dt.date(2031, 8, 1)
    bcb.release_focus()
    bcb.prices[11428] |= {MARCH: 0.41, dt.date(2031, 9, 1): -0.07}
    assert mirror.refresh(["prices"]) == {}
    free = mirror.read().snapshot.prices["free"]
    assert (free[MARCH], free[dt.date(2031, 9, 1)]) == (0.41, -0.07)


def test_a_history_that_shrinks_replaces_nothing(bcb, mirror):
    mirror.refresh()
    bcb.prices[433] = {MARCH: 0.4}
    assert "series 433 lost 31 months" in mirror.refresh(["prices"])["prices"]
    assert len(mirror.read().snapshot.prices["ipca"]) == 32


def test_a_service_without_the_series_is_no_failure(bcb, mirror):
    for rows in (*bcb.prices.values(), bcb.focus["ExpectativasMercadoInflacao12Meses"]):
        rows.clear()
    assert mirror.refresh() == {}
    assert mirror.read().snapshot.prices == {}


@pytest.mark.parametrize("site", ["http://127.0.0.1:8080/", "https://www.bcb.gov.br.proxy.invalid"])
def test_sgs_is_the_public_one_only_when_the_site_is(site):
    assert sgs_beside(site) == site
    assert sgs_beside("https://www.bcb.gov.br/") == "https://api.bcb.gov.br"
