import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import httpx2
import pytest

from bot.web.app import MAX_BODY_BYTES, WAITING_PER_WORKER
from bot.web.schemas import Answer, GapAnswer
from bot.web.server import WebServer
from knowledge.errors import CopomError
from knowledge.reply import Reply, line
from tests.waiting import PATIENCE, patient_client, wait_until

QUESTION = {"question": "Qual foi a decisão da reunião 5?"}
JSON = {"Content-Type": "application/json"}


def test_a_question_is_answered_in_the_documented_shape(client, desk):
    reply = Answer.model_validate(client.post("/ask", json=QUESTION).json())
    assert (reply.status, reply.citations[0].meeting, reply.model_extra) == ("answered", 5, {})
    assert desk.askers == ["http:127.0.0.1"]


def test_gap_and_digest_take_a_meeting(client):
    gap = GapAnswer.model_validate(client.get("/gap", params={"meeting": "5"}).json())
    assert (gap.meeting, gap.selic.decided) == (5, 9.0)
    digest = client.get("/digest", params={"meeting": "4", "document": "comunicado"}).json()
    assert ("comunicado", 4) in {(c["document"], c["meeting"]) for c in digest["citations"]}


def test_openapi_lists_the_api_and_the_schema_of_its_reply(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/ask", "/query", "/gap", "/digest", "/health", "/metrics"}
    content = paths["/ask"]["post"]["responses"]["200"]["content"]
    assert content["application/json"]["schema"]["$ref"].endswith("/Answer")


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 422),
        (b"{", 422),
        (b"[]", 422),
        (b'{"question": 7}', 422),
        (b'{"question": "  "}', 422),
        (b'{"question": "\\ud800"}', 422),
        (b"\xff", 400),
        (b"[" * 50_000, 400),
        (b'{"question": "%s"}' % (b"a" * 4001), 400),
    ],
    ids=range(9),
)
def test_a_bad_body_gets_one_short_line(client, body, status):
    response = client.post("/ask", content=body, headers=JSON)
    assert response.status_code == status
    assert 0 < len(response.json()["detail"]) < 200


@pytest.mark.parametrize("path", ["/ask", "/"])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_the_limit_is_refused(client, desk, path, chunked):
    chunks = [b" " * MAX_BODY_BYTES, b'{"question": "oi"}']
    content = iter(chunks) if chunked else b"".join(chunks)
    assert client.post(path, content=content, headers=JSON).status_code == 413
    assert not desk.askers


def test_health_fails_when_any_check_does(client, desk):
    assert client.get("/health").json() == {"status": "ok", "checks": desk.checks}
    desk.checks["scheduler"] = False
    response = client.get("/health")
    assert (response.status_code, response.json()["status"]) == (503, "failing")


def test_metrics_are_served_as_prometheus_text(client):
    response = client.get("/metrics")
    assert response.text == "copom_questions_total 3\n"
    assert response.headers["content-type"].startswith("text/plain; version=0.0.4")


def test_a_question_before_the_first_generation_is_a_503(client, desk):
    desk.live = None
    response = client.post("/ask", json=QUESTION)
    assert (response.status_code, response.json()) == (503, {"detail": "Not ready."})


def test_an_unexpected_failure_keeps_its_message_to_itself(client, desk):
    def fail(text, user):
        raise RuntimeError("a secret")

    desk.ask = fail
    response = client.post("/ask", json=QUESTION)
    assert response.status_code == 500
    assert "secret" not in response.text


@pytest.fixture
def release(desk):
    """Questions are held until this is set."""
    event = threading.Event()

    def ask(text, user, with_library):
        desk.askers.append(user)
        event.wait(PATIENCE)
        return Reply(blocks=(line("Done."),))

    desk.ask = ask
    return event


def test_overload_is_refused_at_once_while_the_rest_keeps_working(serve, release):
    client, places = serve(workers=1), 1 + WAITING_PER_WORKER
    with ThreadPoolExecutor(places + 1) as pool:
        sent = [pool.submit(client.post, "/ask", json=QUESTION) for _ in range(places + 1)]
        refused = next(as_completed(sent)).result()
        others = [client.get(path).status_code for path in ("/health", "/ata/5")]
        release.set()
    assert (refused.status_code, refused.headers["retry-after"], others) == (429, "2", [200, 200])
    assert sorted(request.result().status_code for request in sent) == [200] * places + [429]
    assert client.post("/ask", json=QUESTION).status_code == 200


def test_stopping_finishes_the_question_in_hand(make_app, desk, release, monkeypatch):
    monkeypatch.setattr("bot.web.server._GRACE_SECONDS", PATIENCE)
    server = WebServer(make_app(), "127.0.0.1", 0)
    server.start()

    def is_closed():
        try:
            client.get("/health")
        except httpx2.TransportError:
            return True
        return False

    with patient_client(server.url) as client, ThreadPoolExecutor() as pool:
        asked = pool.submit(client.post, "/ask", json=QUESTION)
        wait_until(lambda: desk.askers)
        pool.submit(server.stop)
        wait_until(is_closed)
        release.set()
    assert asked.result().json()["text"] == "Done."
    assert not server.alive


def test_a_busy_port_is_one_line_that_names_the_fix(client, make_app):
    with pytest.raises(CopomError, match=r"already in use\. Change --port"):
        WebServer(make_app(), "127.0.0.1", client.base_url.port)


CUTS = {"where": [{"field": "direction", "value": "cut"}], "fields": ["size"]}


def test_a_typed_query_is_answered_as_json_or_as_a_spreadsheet(client):
    total, *rows = client.post("/query", json=CUTS).json()["results"]
    assert (total["value"], total["meetings"]) == (2, [5, 6])
    assert [row["value"] for row in rows] == [25, 50]
    assert "17/09/2031" in client.post("/query?format=csv", json=CUTS).text.splitlines()[-1]


@pytest.mark.parametrize(
    ("query", "status", "said"),
    [
        ({"where": [{"field": "weather", "value": "rain"}]}, 422, "weather"),
        ({"wheer": []}, 422, "wheer"),
        ({"measure": "sum"}, 422, "quantity"),
        ({"scope": {"meetings": [999]}}, 400, "999"),
        ({"table": "votes", "where": [{"field": "member", "value": "Zeferina"}]}, 400, "Zeferina"),
    ],
)
def test_a_query_that_cannot_be_run_is_refused_with_the_cause(client, query, status, said):
    response = client.post("/query", json=query)
    assert response.status_code == status
    assert said in response.json()["detail"]
