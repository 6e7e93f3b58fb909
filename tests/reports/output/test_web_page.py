"""The HTML report in a real browser."""

import re
import shutil
from pathlib import Path

import pytest
from support import ROOT, document, invoke

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NAMES = ["<script>document.title = 'ran'</script>", '"><img src=x onerror=alert(1)>', "<script>", "{{ 7 * 7 }}"]
PHONE = {"width": 390, "height": 844}
PRINTED_WIDTH = 680  # that of an A4 sheet within the page's margins
WHAT_IS_HARD_TO_READ = """() => {
  const faults = [], width = document.documentElement.clientWidth;
  for (const element of document.body.querySelectorAll("*")) {
    if (!element.checkVisibility()) continue;
    const box = element.getBoundingClientRect();
    if (box.left < 0 || box.right > width + 1) faults.push(`out of view: ${element.outerHTML.slice(0, 80)}`);
    const sizes = [null, "::before"].map((part) => parseFloat(getComputedStyle(element, part).fontSize));
    if (element.matches("img")) {
      const svg = atob(element.src.split(",")[1]), points = svg.match(/viewBox="0 0 ([\\d.]+)/)[1];
      const fonts = [...svg.matchAll(/font(?:-size)?:[^;"]*?([\\d.]+)px/g)];
      if (!fonts.length) faults.push(`no text was found in: ${element.alt}`);
      sizes.push(...fonts.map((found) => (found[1] * box.width) / points));
    }
    const least = Math.min(...sizes);
    if (least < 11) faults.push(`${least} px: ${element.alt ?? element.outerHTML.slice(0, 80)}`);
  }
  return faults;
}"""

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
        page.wait_for_load_state("load")  # a file needs no network, which can so fall idle before a long page is read
        trouble[:] = [each for each in trouble if getattr(each, "url", "") != address]
        return page

    yield opened
    page.close()
    assert [each for each in trouble if not getattr(each, "url", "").startswith("data:")] == []


def assert_can_be_read(page):
    """Nothing is cut or under 11 px, on a phone, on a laptop or in print, and each chart shows once."""
    charts = page.locator(".for-phones").count()
    for width, medium in ((1280, "screen"), (PRINTED_WIDTH, "print"), (PHONE["width"], "screen")):
        page.set_viewport_size({**PHONE, "width": width})
        page.emulate_media(media=medium)
        assert page.evaluate(WHAT_IS_HARD_TO_READ) == []
        assert page.locator(".question:has(img:visible)").count() == charts > 0
        assert page.locator(".for-phones:visible").count() == (charts if width == PHONE["width"] else 0)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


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
    assert_can_be_read(page)
    assert (page.title(), page.locator("script").count(), page.locator("img[src=x]").count()) == (
        "Balance report",
        1,
        0,
    )
    assert result["findings"][0].split(".")[0] in page.inner_text("#tokyo-first-player .answer")

    table = page.locator("#tokyo-cards-by-players table")
    for costs in (["1", "2", "3", "10"], ["10", "3", "2", "1"]):
        table.get_by_role("button", name="price").click()
        assert table.locator("td:nth-child(2)").all_inner_texts() == costs
    assert sorted(table.locator("td:first-child").all_inner_texts()) == sorted(NAMES)

    replay = page.locator(".replay").first
    replay.locator("summary").click()
    assert any(name in replay.locator(".step:visible").inner_text() for name in NAMES)
    for button, turn in (("Next", 1), ("Next", 2), ("Back", 1)):
        replay.get_by_role("button", name=button).click()
        assert replay.locator(".step:visible").inner_text().startswith(f"Turn {turn}:")
    assert "10 hearts, 0 points" in replay.locator(".step:visible").inner_text()
    assert "for sale:" in replay.locator(".step:visible").inner_text()
    replay.get_by_role("slider").fill(str(steps := replay.locator(".step").count() - 1))
    last_step = replay.locator(".step:visible").inner_text()
    assert re.match(rf"At the end: the \w+ player has won step {steps + 1} of {steps + 1}", last_step)
    assert_can_be_read(page)


def test_the_sample_can_be_read_and_its_contents_lead_to_everything(visit):
    page = visit(ROOT / "docs" / "sample" / "report.html")
    assert_can_be_read(page)
    links = page.eval_on_selector_all("nav a", "links => links.map(each => each.hash.slice(1))")
    places = page.eval_on_selector_all("body [id]:not(nav)", "places => places.map(each => each.id)")
    assert set(links) == set(places)

    cards = page.locator("#tokyo-cards-by-players")
    assert max(row.bounding_box()["height"] for row in cards.locator("tbody tr").all()) < PHONE["height"] / 3
    cards.get_by_role("searchbox").fill("extra he")
    assert cards.locator("tbody tr:visible td:first-child").all_inner_texts() == ["Extra Head"]
    page.emulate_media(media="print")
    assert cards.locator("tbody tr:visible").count() == 64

    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 1280, "height": 800})
    cards.get_by_role("searchbox").fill("")
    cards.locator("tbody tr").nth(50).scroll_into_view_if_needed()
    assert cards.locator("th").first.bounding_box()["y"] == pytest.approx(0, abs=2)


def test_a_folder_from_the_first_release_makes_a_page(visit):
    invoke("report", "--from", ROOT / "tests" / "fixtures" / "format-1" / "results", "--out", "old.html")
    page = visit("old.html")
    assert_can_be_read(page)
    assert page.locator(".question h3").all_inner_texts() == ["Is going first unfair?"]
