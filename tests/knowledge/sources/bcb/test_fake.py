"""The fake refuses what the real services do, or the client's tests would prove little."""

import pytest

from knowledge.sources.bcb.service import new_client
from tests.fakes.bcb import ODATA

SELIC = f"{ODATA}ExpectativasMercadoSelic?"
JSON = {"Accept": "application/json"}


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("$format=json&$filter=Indicador%20eq%20'Selic'", 200),
        ("$format=json&$filter=Indicador+eq+'Selic'", 400),
        ("%24format=json", 400),
        ("$format=json&$count=true", 400),
        ("$format=json&$select=DataReferencia", 400),
        ("$format=json&$filter=baseCalculo%20eq%20'0'", 400),
    ],
)
def test_focus_refuses_a_malformed_query(bcb, query, status):
    with new_client() as client:
        assert client.get(bcb.url + SELIC + query, headers=JSON).status_code == status


@pytest.mark.parametrize(
    ("first", "last", "headers", "status"),
    [
        (2030, 2039, JSON, 200),
        (2030, 2040, JSON, 406),
        (2010, 2019, JSON, 404),
        (2030, 2039, {}, 406),
        (2030, 2039, JSON | {"Referer": ""}, 403),
    ],
)
def test_sgs_keeps_its_limits_and_the_firewall_its_headers(bcb, first, last, headers, status):
    query = f"formato=json&dataInicial=01/01/{first}&dataFinal=31/12/{last}"
    with new_client() as client:
        reply = client.get(f"{bcb.url}/dados/serie/bcdata.sgs.433/dados?{query}", headers=headers)
    assert reply.status_code == status
