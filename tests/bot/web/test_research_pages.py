import csv
import io

import pytest


def rows_of(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig")), delimiter=";"))


def test_the_map_downloads_a_row_for_each_theme_of_each_meeting(client):
    header, *rows = rows_of(client.get("/themes?csv=1"))
    assert header[:4] == ["Reunião", "Data", "Selic", "Tema"]
    assert ["6", "17/09/2031", "8,50", "Mercado de trabalho"] in [row[:4] for row in rows]


def test_members_and_split_votes_download(client):
    members = {row[0]: row[-3:] for row in rows_of(client.get("/members?csv=1"))}
    assert (members["Diretora Alfa"], members["Diretor Sigma"]) == (
        ["6", "6", "0"],
        ["6", "0", "1"],
    )
    _, split = rows_of(client.get("/members?csv=2"))
    assert (split[0], split[2]) == ("5", "5×2")
    assert split[-2:] == ["8,75% · corte de 50 pb", "Diretor Sigma, Diretora Ômega"]


@pytest.mark.parametrize(("query", "status"), [("theme=<b>", 404), ("years=-1", 422)])
def test_only_the_maps_own_themes_and_spans_open(client, query, status):
    assert client.get(f"/themes?{query}").status_code == status


def test_both_pages_speak_english(client):
    english = {"accept-language": "en"}
    assert "Balance of risks: turning" in client.get("/themes?theme=risks", headers=english).text
    assert "cut of 50 bp" in client.get("/members", headers=english).text
