"""The pages, in headless Chromium at desktop and phone widths."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from conftest import AWKWARD, ROOT, palama
from playwright.sync_api import Page, expect, sync_playwright

Opener = Callable[[Path], Page]


@pytest.fixture(scope="module", params=[1280, 375])
def page(request: pytest.FixtureRequest) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-gpu", "--disable-quic"],
        )
        yield browser.new_page(viewport={"width": request.param, "height": 800})


@pytest.fixture
def visit(page: Page) -> Iterator[Opener]:
    """Opens a file, and afterwards checks that it said nothing, fetched nothing and fitted the window."""
    events: list[str] = []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error.message))
    page.on("dialog", lambda dialog: events.append(dialog.message))
    page.on("request", lambda request: events.append(request.url))

    def open_file(path: Path) -> Page:
        page.goto(path.as_uri())
        return page

    yield open_file
    assert events == [page.url]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.locator("img").count() == 0


@pytest.fixture(scope="session")
def comparison(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path, sample = tmp_path_factory.mktemp("compare") / "page.html", ROOT / "sample"
    # Only the page matters here, so one dictionary both trains and scores.
    known = ["--test", str(sample / "en-fr.test.tsv"), "-d", str(sample / "en-fr.test.tsv")]
    plan = ["--methods", "vecmap", "--pipeline", "order", "--no-self-learning", "--limit", "1500"]
    palama("compare", sample / "en.vec.gz", sample / "fr.vec.gz", *known, *plan, "--report", path)
    return path


def test_the_report_shows_and_finds_words_as_text(model: Path, tmp_path: Path, visit: Opener) -> None:
    palama(
        "report",
        model,
        "-o",
        tmp_path / "report.html",
        "--test",
        ROOT / "sample/en-fr.test.tsv",
    )
    page = visit(tmp_path / "report.html")
    expect(page.locator("h2").first).to_have_text("Verdict: good")
    expect(page.locator("svg")).to_have_count(4)
    for word in AWKWARD:
        page.get_by_role("searchbox").fill(word)
        expect(page.locator("#results td").first).to_have_text(word)
        expect(page.locator("[aria-live] b")).to_have_text(word)

    neighbor = page.locator("[aria-live] button").last
    word = neighbor.inner_text()
    neighbor.click()
    expect(page.locator("[aria-live] b")).to_have_text(word)
    page.locator("canvas").first.click(position={"x": 20, "y": 20})
    expect(page.locator("[aria-live] b")).not_to_have_text(word)


def test_the_threshold_page_has_a_row_for_each_threshold(tmp_path: Path, visit: Opener) -> None:
    dictionaries = {"en-es": "bridge\tpuente\n", "es-fr": "puente\tpont\n", "en-fr": "bridge\tpont\n"}
    for name, text in dictionaries.items():
        (tmp_path / f"{name}.tsv").write_text(text)
    task = ["--from", "en", "--to", "fr", "--hide", "en-fr", "--method", "otic", "--sweep"]
    palama("infer", tmp_path, *task, "--gold", tmp_path / "en-fr.tsv", "--report", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    expect(page.locator(".verdict")).to_contain_text("At a threshold of 0.5, 100.0%")
    expect(page.locator("tbody tr")).to_have_count(21)


def test_the_comparison_page_has_a_cell_for_each_pair_of_alphas(comparison: Path, visit: Opener) -> None:
    page = visit(comparison)
    expect(page.locator(".heat")).to_have_count(49)
    expect(page.locator(".winner")).to_have_count(1)
