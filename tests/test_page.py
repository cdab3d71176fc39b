"""The web page, in headless Chromium."""

import shutil
import tomllib

import pytest

pytest.importorskip("fastapi_offline", reason="needs the serve extra")
pytest.importorskip("playwright", reason="needs playwright to drive the browser")
if not shutil.which("chromium"):
    pytest.skip("needs chromium on PATH", allow_module_level=True)

from playwright.sync_api import expect

import whichsense as ws
from benchmarks.serving import served
from docs.screenshot import chromium, take

expect.set_options(timeout=30_000)
TABS = ("Ranking", "Compare", "Dictionary", "Your senses")


@pytest.fixture(scope="module")
def url():
    with served("--method", "simplified-lesk", "--max-body", "50000") as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, url):
    """The page with its first example. It must raise nothing, and ask nothing of other sites."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page.route(lambda address: not address.startswith(url), refuse)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Security Policy" in message.text and faults.append(message))
    page.goto(url)
    expect(page.locator("#ranking .headword")).to_contain_text("bank")
    yield page
    page.close()
    assert faults == []


def settle(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def submit(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Find senses").click()
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def test_a_word_shows_its_ranked_senses(page):
    submit(page, "The dog barked at a crane")
    expect(page.locator(".word .written")).to_have_text(["dog", "barked", "crane"])
    page.locator(".word").last.click()
    choice = ws.tag("The dog barked at a crane", method="simplified-lesk")[-1]
    expect(page.locator("#ranking li .name")).to_have_text([s.name for s, _ in choice.ranking])
    expect(page.locator("#ranking .gloss").first).to_have_text(choice.sense.gloss)


def test_every_example_selects_its_word(page):
    words = ["bank", "bank", "crane", "took off", "book", "Apple"]
    for example, word in zip(page.locator("#examples button").all(), words, strict=True):
        example.click()
        expect(page.locator("#ranking .quotation b")).to_have_text(word)


def test_text_stays_text_and_emoji_shift_nothing(page):
    text = '😀😀 Hi!\n🏦 <img src=x> the bank & "deposit" 👩‍👩‍👧 money.'
    submit(page, text)
    page.get_by_label("Show glosses").uncheck()
    written = "[...text.childNodes].map(n => (n.firstChild ?? n).textContent).join('')"
    assert page.locator(".text").evaluate(f"text => {written}") == text
    page.locator(".word", has=page.get_by_text("bank", exact=True)).click()
    expect(page.locator("#ranking .quotation b")).to_have_text("bank")
    expect(page.locator("#ranking .quotation")).to_have_text(text.split("\n")[1])
    expect(page.locator("main img")).to_have_count(0)


def test_methods_are_compared_with_shared_words_marked(page):
    open_tab(page, "Compare")
    expect(page.locator("article h3")).to_have_text(list(ws.METHODS))
    expect(page.locator("article .confidence")).to_have_count(len(ws.METHODS))
    lesk = page.locator("article", has=page.get_by_role("heading", name="simplified-lesk"))
    expect(lesk.locator(".quotation mark")).to_have_text(["deposit", "money"])
    expect(lesk.locator(".gloss mark")).to_have_text(["deposits", "money"])
    expect(page.locator("article", has_text="baseline")).to_contain_text("Differs")


def test_the_dictionary_groups_senses_and_walks_the_tree(page):
    page.locator("#ranking .name").first.click()
    expect(page.locator(".entry")).to_have_count(len(ws.senses("bank")))
    assert page.locator(".group").count() > 1
    page.locator("#tree").get_by_role("button", name="financial institution").click()
    expect(page.locator(".current .name")).to_have_text("financial_institution.n.01")
    page.locator("#tree").get_by_role("button", name="central bank").click()
    expect(page.locator(".current .name")).to_have_text("central_bank.n.01")
    page.get_by_label("Word to look up").fill("bannk")
    page.get_by_role("button", name="Look up").click()
    expect(page.locator("#dictionary .error")).to_contain_text("Did you mean")


def test_own_senses_are_tried_and_downloaded(page):
    page.get_by_role("button", name="Two banks").click()
    expect(page.locator("#tagged")).to_contain_text("herons")
    open_tab(page, "Your senses")
    page.get_by_label("Label").first.fill("__proto__")
    page.get_by_role("button", name="Try on the text").click()
    expect(page.locator(".results .name")).to_have_text(["__proto__", "shore"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    saved = tomllib.loads(download.value.path().read_text())
    assert saved["bank"]["__proto__"]["cues"] == ["deposit", "loan"]

    page.locator(".word").first.click()  # what was typed survives another selection
    page.get_by_role("button", name="Add a sense").click()
    for label, cause in (("shore", "Two senses have the label"), ("other", "at least one of")):
        page.get_by_label("Label").last.fill(label)
        page.get_by_role("button", name="Try on the text").click()
        expect(page.locator("#own-results .error")).to_contain_text(cause)


def test_it_works_by_keyboard(page):
    page.get_by_label("Text", exact=True).fill("The dog barked")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#ranking .headword")).to_contain_text("dog")
    page.get_by_label("Show glosses").focus()
    for key in ("Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#ranking .headword")).to_contain_text("bark")
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.get_by_label("Word to look up")).to_have_value("bark")


def test_errors_show_in_place(page):
    submit(page, "a " * 30_000)
    expect(page.locator("#tagged .error")).to_contain_text("over the limit")
    submit(page, "")
    expect(page.locator("#tagged")).to_contain_text("Type or paste")
    page.route("**/api/tag", lambda route: route.abort())
    submit(page, "A dog")
    expect(page.locator("#tagged .error")).to_contain_text("does not answer")


def test_a_long_text_is_shown_in_parts(page):
    submit(page, "The dog barked. " * 755)
    page.locator(".text > .link").click()
    expect(page.locator(".word")).to_have_count(1510)


def test_it_fits_a_phone_and_follows_dark_mode(page):
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    page.locator(".word").first.click()
    expect(page.locator("#ranking .headword")).to_be_in_viewport()
    for name in TABS:
        open_tab(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_schema_page_needs_no_other_site(page):
    page.get_by_role("link", name="HTTP API").click()
    expect(page.get_by_text("/api/health").first).to_be_visible()


def test_the_screenshot_can_be_retaken(browser, url, tmp_path):
    take(browser, url, tmp_path / "page.png")
    assert (tmp_path / "page.png").read_bytes().startswith(b"\x89PNG")
