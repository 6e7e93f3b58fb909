"""The HTML report in a real browser."""

import shutil
from pathlib import Path

import pytest
from support import ROOT, document, invoke

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NAMES = ["<script>document.title = 'ran'</script>", '"><img src=x onerror=alert(1)>', "<script>", "{{ 7 * 7 }}"]
PHONE = {"width": 375, "height": 667}

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens a file on a phone. Whatever else it asks for, or complains of, fails the test."""
    page, trouble = browser.new_page(viewport=PHONE), []
    for event in ("pageerror", "dialog", "console", "request"):
        page.on(event, trouble.append)

    def opened(name):
        page.goto(address := Path(name).resolve().as_uri(), wait_until="networkidle")
        trouble[:] = [each for each in trouble if getattr(each, "url", "") != address]
        return page

    yield opened
    page.close()
    assert [each for each in trouble if not getattr(each, "url", "").startswith("data:")] == []


def assert_fits_the_phone(page):
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.evaluate("document.images.length && [...document.images].every(image => image.naturalWidth > 0)")


def test_a_report_stands_alone_sorts_and_steps_and_keeps_names_as_text(visit):
    rows = "".join(
        f'"{name.replace(chr(34), chr(34) * 2)}",{cost},discard,5,2\n'
        for name, cost in zip(NAMES, (10, 2, 1, 3), strict=True)
    )
    Path("deck.csv").write_text(f"name,cost,type,copies,points\n{rows}")
    words = ["report", "tokyo", "-p", 2, "--deck", "deck.csv", "-s", "balanced", "-s", "casual", "-n", 60, "--seed", 1]
    result = document(*words, "--out", "alone.html")
    shutil.rmtree("playtest-out")
    page = visit("alone.html")
    assert_fits_the_phone(page)
    assert (page.title(), page.locator("script").count(), page.locator("img[src=x]").count()) == (
        "Balance report",
        1,
        0,
    )
    assert result["findings"][0].split(".")[0] in page.inner_text("#tokyo-first-player .answer")

    table = page.locator("#tokyo-cards-by-players table")
    for costs in (["1", "2", "3", "10"], ["10", "3", "2", "1"]):
        table.get_by_role("button", name="cost").click()
        assert table.locator("td:nth-child(2)").all_inner_texts() == costs
    assert sorted(table.locator("td:first-child").all_inner_texts()) == sorted(NAMES)

    replay = page.locator(".replay").first
    replay.locator("summary").click()
    assert any(name in replay.locator(".step:visible").inner_text() for name in NAMES)
    for button, turn in (("Next", 1), ("Next", 2), ("Back", 1)):
        replay.get_by_role("button", name=button).click()
        assert replay.locator(".step:visible").inner_text().startswith(f"Turn {turn}:")
    assert "10 hearts, 0 points" in replay.locator(".step:visible").inner_text()
    assert_fits_the_phone(page)


def test_a_folder_from_the_first_release_makes_a_page(visit):
    invoke("report", "--from", ROOT / "tests" / "fixtures" / "format-1" / "results", "--out", "old.html")
    page = visit("old.html")
    assert_fits_the_phone(page)
    assert page.locator(".question h3").all_inner_texts() == ["Is going first unfair?"]
