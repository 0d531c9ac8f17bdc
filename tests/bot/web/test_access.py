import pytest

from bot.web.server import WebServer
from knowledge.errors import CopomError

TOKEN = "an-invented-token"
GUARDED = [
    ("POST", "/ask"),
    ("POST", "/"),
    ("GET", "/gap"),
    ("GET", "/digest"),
    ("GET", "/meeting"),
    ("GET", "/"),
    ("GET", "/metrics"),
]
WORKING = GUARDED[:5]
PUBLIC = [("GET", path) for path in ("/ata/5", "/documents", "/redline", "/selic", "/health")]


def statuses(client, routes, **options):
    def send(method, path):
        body = {"json": {"question": "ajuda"}} if path == "/ask" else {}
        form = {"data": {"question": "ajuda"}} if (method, path) == ("POST", "/") else {}
        return client.request(method, path, **body, **form, **options).status_code

    return {send(*route) for route in routes}


def test_any_address_but_loopback_needs_a_token(make_app):
    with pytest.raises(CopomError, match="set COPOM_API_TOKEN"):
        WebServer(make_app(), "0.0.0.0", 0)


def test_a_token_guards_questions_and_leaves_the_documents_public(serve):
    client = serve(token=TOKEN)
    assert statuses(client, GUARDED) == {401}
    assert statuses(client, PUBLIC) == {200}
    assert statuses(client, GUARDED, headers={"Authorization": f"Bearer {TOKEN}"}) == {200}
    assert statuses(client, GUARDED, auth=("anyone", TOKEN)) == {200}


def test_a_wrong_or_malformed_credential_is_refused(serve):
    client = serve(token=TOKEN)
    for sent in (b"Bearer wrong", b"Bearer \xe9", b"Basic \xe9", b"Basic a", TOKEN.encode()):
        assert statuses(client, GUARDED, headers={b"Authorization": sent}) == {401}


def test_without_a_token_only_loopback_names_are_answered(client):
    for host in ("other.example", "localhost.other.example", "["):
        assert statuses(client, GUARDED + PUBLIC, headers={"Host": host}) == {403}
    for host in ("localhost:8000", "[::1]:8000"):
        assert statuses(client, GUARDED + PUBLIC, headers={"Host": host}) == {200}


@pytest.mark.parametrize("header", ["X-Forwarded-For", "Forwarded", "X-Real-IP", "Via"])
def test_without_a_token_a_proxys_visitors_get_only_the_documents(client, header):
    assert statuses(client, GUARDED, headers={header: "203.0.113.9"}) == {403}
    assert statuses(client, PUBLIC, headers={header: "203.0.113.9"}) == {200}


def test_a_public_url_without_a_token_opens_only_the_documents(serve):
    client, host = serve(public_url="https://copom.example/"), {"Host": "copom.example"}
    assert statuses(client, PUBLIC, headers=host) == {200}
    assert statuses(client, GUARDED, headers=host) == {403}


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "https://other.example"},
        {"Origin": "null"},
    ],
)
def test_another_site_can_link_to_pages_but_not_ask(client, desk, headers):
    assert statuses(client, WORKING, headers=headers) == {403}
    assert not desk.askers
    assert statuses(client, [*PUBLIC, ("GET", "/")], headers=headers) == {200}


def test_our_own_origin_may_ask(client):
    origin = str(client.base_url).rstrip("/")
    assert statuses(client, WORKING, headers={"Origin": origin}) == {200}


def test_every_response_forbids_scripts_and_framing(client):
    for path in ("/", "/nothing", "/static/icon.svg"):
        policy = client.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
