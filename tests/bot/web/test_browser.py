"""The pages in real Chromium, on a phone's screen."""

import shutil
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from bot.web.service import BuildStatus
from knowledge.facts.corpus import Corpus
from knowledge.reply import Chart, Reply, Series
from knowledge.sources.snapshot import DocumentId
from tests.waiting import PATIENCE

TOKEN = "an-invented-token"
PHONE = {"viewport": {"width": 360, "height": 640}, "locale": "pt-BR"}
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    """It knows the token, which the browser gives only to a server that asks for it."""
    with browser.new_context(**PHONE, http_credentials={"username": "", "password": TOKEN}) as tabs:
        tabs.set_default_timeout(1000 * PATIENCE)
        yield tabs.new_page()


def follow(control):
    """Click, and wait for the page that it leads to: a click returns while that is loading."""
    before = control.page.url
    control.click()
    control.page.wait_for_url(lambda url: url != before)


def ask(page, question):
    page.get_by_role("textbox").fill(question)
    follow(page.get_by_role("button", name="Perguntar"))
    expect(page.locator("h1")).to_have_text(question)


def test_an_answers_citation_opens_the_reader_at_the_sentence(client, page):
    page.goto(str(client.base_url))
    ask(page, "O que a ata 5 diz sobre o mercado de trabalho?")
    quoted = page.locator("blockquote p").first.inner_text()
    follow(page.locator("blockquote a").first)
    expect(page.locator("h1")).to_have_text("Ata 5")
    for landmark in ("mark", "h1", ".invented"):
        expect(page.locator(landmark)).to_be_in_viewport()
    expect(page.locator("mark")).to_have_text(quoted)
    follow(page.get_by_role("link", name="Ata 6").first)
    expect(page.locator("h1")).to_have_text("Ata 6")


def test_a_conversation_goes_on_and_survives_a_reload(client, desk, page):
    page.goto(str(client.base_url))
    ask(page, "Qual foi a decisão da reunião 6?")
    ask(page, "e na anterior?")
    page.reload()
    expect(page.locator("h1")).to_have_text("e na anterior?")
    expect(page.locator(".reply")).to_contain_text("9,00%")
    assert len(desk.askers) == 2


def test_what_changed_leads_to_the_whole_redline(client, page):
    page.goto(str(client.base_url))
    ask(page, "O que mudou no comunicado 5?")
    follow(page.get_by_role("link", name="Ver todas as mudanças"))
    expect(page.locator("h1")).to_have_text("Comunicado 4 → Comunicado 5")


def test_a_chosen_meetings_gap_fits_a_phone_and_downloads(client, page):
    page.goto(str(client.base_url))
    page.select_option("[name=number]", "5")
    follow(page.get_by_role("button", name="Copom × Focus"))
    assert page.locator(".scroll").first.evaluate("box => box.scrollWidth == box.clientWidth")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").first.click()
    assert "Focus" in download.value.path().read_text(encoding="utf-8-sig")


def test_the_reader_links_a_footnote_and_dates_each_sentence(client, desk, page, sample_snapshot):
    key = DocumentId("comunicado", 6)
    body = (
        "<p>O câmbio inventado parte de R$5,30¹ no cenário, e o m² não subiu.</p>"
        '<p class="notasrodape">1 Valor inventado para este teste.</p>'
    )
    noted = replace(sample_snapshot.documents[key], format="html", body=body.encode())
    documents = {**sample_snapshot.documents, key: noted}
    desk.live = SimpleNamespace(corpus=Corpus.parse(replace(sample_snapshot, documents=documents)))
    page.goto(f"{client.base_url}/comunicado/6")
    follow(page.locator("a.mark"))
    expect(page.locator(":target")).to_contain_text("Valor inventado")
    follow(page.get_by_role("link", name="Desde quando"))
    expect(page.locator(".age").first).to_have_text("redação nova")


def test_a_charts_labels_never_run_together_on_a_phone(client, desk, page):
    names = [f"Copom {number}" for number in range(281, 289)]
    series = (Series(name="Focus", values=range(8)),)
    chart = Chart(shape="line", title="Selic", categories=names, series=series)
    desk.ask = lambda text, **_: Reply(blocks=(chart,))
    page.goto(str(client.base_url))
    ask(page, "próxima")
    labels = page.locator("text:visible", has_text="Copom")
    expect(labels.last).to_have_text("Copom 288")
    boxes = [label.bounding_box() for label in labels.all()]
    assert len(boxes) > 1
    assert all(left["x"] + left["width"] < right["x"] for left, right in pairwise(boxes))


def test_any_two_documents_can_be_compared(client, page):
    page.goto(f"{client.base_url}/redline")
    expect(page.locator("h1")).to_have_text("Ata 5 → Ata 6")
    page.select_option("[name=old]", "comunicado-2")
    follow(page.get_by_role("button"))
    expect(page.locator("h1")).to_have_text("Comunicado 2 → Ata 6")


def test_the_map_of_themes_leads_to_a_passage_and_to_a_timeline(client, page):
    page.goto(f"{client.base_url}/themes")
    follow(page.get_by_title("Mercado de trabalho · Copom 6"))
    expect(page.locator("mark")).to_contain_text("mercado de trabalho arrefece")
    page.go_back()
    follow(page.get_by_role("link", name="Balanço de riscos", exact=True))
    expect(page.locator(".reply")).to_contain_text("simétrico (5)")


def test_a_dissent_leads_to_its_sentence(client, page):
    page.goto(f"{client.base_url}/members")
    follow(page.get_by_role("link", name="corte de 50 pb"))
    expect(page.locator("mark")).to_contain_text("Diretor Sigma e Diretora Ômega")


def test_each_page_fits_a_phone_and_loads_only_from_us_without_errors(client, page):
    fetched, errors = [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    for path in ("/documents", "/ata/6", "/redline", "/selic", "/themes", "/members", "/docs", "/"):
        assert page.goto(f"{client.base_url}{path}").ok
        assert page.locator("html").evaluate("html => html.scrollWidth") == 360, path
    ask(page, "A decisão surpreendeu o Focus?")
    expect(page.locator(".reply svg[role=img]")).to_be_visible()
    assert page.locator("html").evaluate("html => html.scrollWidth") == 360
    assert all(url.startswith(str(client.base_url)) for url in fetched)
    assert not errors


def test_the_first_builds_progress_gives_way_to_the_form(client, desk, page, sample_generation):
    desk.live, desk.build = None, BuildStatus("Embedding sentences", 3, 10)
    page.goto(str(client.base_url))
    expect(page.get_by_text("Preparando a busca · 3/10")).to_be_visible()
    desk.live = sample_generation
    expect(page.get_by_role("textbox")).to_be_visible()


def test_the_token_works_as_the_browsers_password(serve, page):
    page.goto(str(serve(token=TOKEN).base_url))
    ask(page, "Qual foi a decisão da reunião 5?")
    expect(page.locator(".reply")).to_contain_text("9,00%")


def test_a_form_from_elsewhere_cannot_ask(client, desk, page):
    page.set_content(
        f'<form method="post" action="{client.base_url}/">'
        '<button name="question" value="ajuda">Go</button></form>'
    )
    follow(page.get_by_role("button"))
    expect(page.locator("h1")).to_have_text("Erro 403")
    assert not desk.askers
