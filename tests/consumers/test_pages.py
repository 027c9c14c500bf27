"""The pages, in headless Chromium at desktop and phone widths."""

import csv
import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from conftest import AWKWARD, ROOT, palama, sample_lines
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

Opener = Callable[[Path], Page]
CHROMIUM = shutil.which("chromium")
TEST_WORDS = ROOT / "sample/en-fr.test.tsv"
ARABIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "ابتثجحخدذرزسشصضطظعغفقكلمنه")

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(params=[1280, 360], ids=["desktop", "phone"])
def visit(request: pytest.FixtureRequest, browser: Browser) -> Iterator[Opener]:
    """Opens files, and afterwards checks that they said nothing, fetched nothing and fitted the window."""
    is_phone = request.param < 500
    page = browser.new_page(viewport={"width": request.param, "height": 740}, has_touch=is_phone)
    events: list[str] = []
    opened: set[str] = set()
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error.message))
    page.on("dialog", lambda dialog: events.append(dialog.message))
    page.on("request", lambda request: events.append(request.url))

    def open_file(path: Path) -> Page:
        opened.add(path.as_uri())
        page.goto(path.as_uri())
        return page

    yield open_file
    assert set(events) == opened
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate(
        "[...document.querySelectorAll('.lexicon *')].every(e => e.scrollWidth <= e.clientWidth)"
    )
    assert page.locator("img").count() == 0
    page.close()


def press(control: Locator) -> None:
    """By touch on a phone, and else with the mouse."""
    (control.tap if control.page.evaluate("navigator.maxTouchPoints") else control.click)()


def translate(model: Path, word: str, *options: str) -> list[tuple[str, float]]:
    rows = (line.split("\t") for line in palama("translate", model, *options, "--", word).splitlines())
    return [(translation, float(score)) for _, translation, score in rows]


def saved(page: Page, path: Path) -> list[list[str]]:
    with page.expect_download() as download:
        press(page.get_by_role("button", name="Save answers"))
    download.value.save_as(path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfsource,target,decision")
    return list(csv.reader(path.read_text().splitlines()))[1:]


def question(page: Page) -> tuple[str, list[str]]:
    return page.locator("h2").inner_text(), page.locator(".word").all_inner_texts()


@pytest.fixture(scope="module")
def report(model: Path) -> Path:
    palama("report", model, "-o", model.with_name("report.html"), "--test", TEST_WORDS)
    return model.with_name("report.html")


@pytest.fixture(scope="module")
def review(model: Path) -> Path:
    palama("review", model, "-o", model.with_name("review.html"))
    return model.with_name("review.html")


@pytest.fixture(scope="module")
def arabic(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A weak model with no language tags, trained on the test words. Its French is in Arabic letters."""
    folder = tmp_path_factory.mktemp("arabic")
    rows = (line.split(" ", 1) for line in sample_lines("fr")[1:1500])
    (folder / "news.ar.vec").write_text("".join(f"{word.translate(ARABIC)} {rest}\n" for word, rest in rows))
    pairs = (line.split("\t") for line in TEST_WORDS.read_text().splitlines())
    (folder / "known.tsv").write_text("".join(f"{a}\t{b.translate(ARABIC)}\n" for a, b in pairs))
    options = ["-d", str(folder / "known.tsv"), "--limit", "1500", "--keep-failed"]
    palama("align", ROOT / "sample/en.vec.gz", folder / "news.ar.vec", "-o", folder / "model.plm", *options)
    return folder / "model.plm"


@pytest.fixture(scope="session")
def comparison(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path, sample = tmp_path_factory.mktemp("compare") / "page.html", ROOT / "sample"
    # Only the page matters here, so one dictionary both trains and scores.
    known = ["--test", str(sample / "en-fr.test.tsv"), "-d", str(sample / "en-fr.test.tsv")]
    plan = ["--methods", "vecmap", "--pipeline", "order", "--no-self-learning", "--limit", "800"]
    palama("compare", sample / "en.vec.gz", sample / "fr.vec.gz", *known, *plan, "--report", path)
    return path


def test_the_report_finds_words_as_text_and_agrees_with_translate(
    model: Path, report: Path, visit: Opener
) -> None:
    page = visit(report)
    expect(page.locator("h2").first).to_have_text("Verdict: good")
    expect(page.locator(".verdict")).to_contain_text("% of the test words")
    expect(page.locator("svg")).to_have_count(4)
    expect(page.locator("#cuts tbody tr").nth(1)).to_contain_text("90%0.")
    for word in AWKWARD:
        page.get_by_role("searchbox").fill(word)
        expect(page.locator("#results td").first).to_have_text(word)
    for word, options in (("bridge", []), ("maison", ["--reverse"])):
        page.get_by_role("searchbox").fill(word)
        shown = page.locator("#results .words").first.locator("> span").all_inner_texts()
        for text, (translation, confidence) in zip(
            shown, translate(model, word, "-k4", *options), strict=True
        ):
            assert text.split()[0] == translation
            assert abs(int(text.split()[1].strip("<%")) - 100 * confidence) <= 1
    for word, has_others in (("qqq", False), ("nowledg", True)):
        page.get_by_role("searchbox").fill(word)
        expect(page.get_by_role("status")).to_contain_text(f"“{word}” is not among the words")
        assert bool(page.locator("#results td").count()) == has_others


def test_the_map_names_the_translation_and_keeps_the_focus(model: Path, report: Path, visit: Opener) -> None:
    page = visit(report)
    page.evaluate("() => { CanvasRenderingContext2D.prototype.fillText = (text) => named.push(text) }")
    for word in (line.split(" ")[0] for line in sample_lines("en")[100::1500]):
        page.evaluate("window.named = []")
        page.get_by_role("searchbox").fill(word)
        assert {word, translate(model, word)[0][0]} <= set(page.evaluate("named"))

    neighbor = page.locator("[aria-live] button").last
    word = neighbor.inner_text()
    neighbor.press("Enter")
    expect(page.locator("[aria-live] :focus b")).to_have_text(word)
    page.locator("canvas").first.click(position={"x": 20, "y": 20})
    expect(page.locator("[aria-live] b")).not_to_have_text(word)


def test_the_report_says_what_flatters_it_and_what_it_lacks(
    arabic: Path, tmp_path: Path, visit: Opener
) -> None:
    palama("report", arabic, "-o", tmp_path / "seen.html", "--test", arabic.with_name("known.tsv"))
    page = visit(tmp_path / "seen.html")
    expect(page.locator("h1")).to_have_text("English → Arabic")
    expect(page.get_by_role("note")).to_contain_text("were in the training dictionary")
    expect(page.locator(".verdict")).not_to_contain_text("test words")
    palama("report", arabic, "-o", tmp_path / "untested.html", "--reverse")
    expect(visit(tmp_path / "untested.html").locator("section").last).to_contain_text("--test")


def test_answers_by_touch_outlive_a_reload_and_hold_in_the_model(
    model: Path, review: Path, tmp_path: Path, visit: Opener
) -> None:
    page = visit(review)
    first, offered = question(page)
    for name in (f"Wrong: {offered[0]}", f"Right: {offered[1]}", f"Right: {offered[2]}", "Undo", "Next"):
        press(page.get_by_role("button", name=name, exact=":" in name))
    second, rejected = question(page)
    press(page.get_by_role("button", name="None is right"))
    page.keyboard.insert_text('=1+1 ; "ශ්‍රී" ලංකා')
    page.reload()
    expect(page.get_by_role("status")).to_have_text("2 of 1,000 answered")
    page.evaluate("localStorage.clear()")
    page.reload()
    assert question(page)[0] == second

    assert saved(page, tmp_path / "decisions.csv") == [
        [first, offered[0], "0"],
        [first, offered[1], "1"],
        *([second, word, "0"] for word in rejected),
        [second, "'=1+1", "1"],
        [second, '"ශ්‍රී" ලංකා', "1"],
    ]
    palama("revise", model, tmp_path / "decisions.csv", "-o", tmp_path / "new.plm")
    found = translate(tmp_path / "new.plm", first, "-k30")
    assert found[0] == (offered[1], 1) and offered[0] not in dict(found)
    assert translate(tmp_path / "new.plm", second, "-k2") == [("=1+1", 1), ('"ශ්‍රී" ලංකා', 1)]


def test_keys_answer_unless_a_word_is_being_typed(review: Path, tmp_path: Path, visit: Opener) -> None:
    page = visit(review)
    first, offered = question(page)
    page.keyboard.type("ny")
    second = question(page)[0]
    page.keyboard.type("2ut")
    page.keyboard.type("ny")
    # An input method composes a word, and Enter confirms it.
    method = page.context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "はし", "selectionStart": 2, "selectionEnd": 2})
    method.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    method.send("Input.insertText", {"text": "橋"})
    assert question(page)[0] == second
    page.keyboard.press("Enter")
    third, others = question(page)
    # The key in the place of Y, on a Russian keyboard.
    method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "н", "code": "KeyY"})
    assert saved(page, tmp_path / "decisions.csv") == [
        [first, offered[0], "0"],
        [first, offered[1], "1"],
        [second, "ny橋", "1"],
        [third, others[0], "1"],
    ]


def test_a_right_to_left_review_keeps_its_own_answers(
    arabic: Path, review: Path, tmp_path: Path, visit: Opener
) -> None:
    visit(review).keyboard.type("y")
    palama("review", arabic, "-o", tmp_path / "page.html", "--reverse", "--questions", "1")
    page = visit(tmp_path / "page.html")
    expect(page.get_by_role("status")).to_have_text("0 of 1 answered")
    expect(page.locator("h2")).to_have_css("direction", "rtl")
    expect(page.get_by_role("textbox")).to_have_css("direction", "ltr")
    word, offered = question(page)
    page.keyboard.type("y")
    expect(page.locator("h2")).to_contain_text("last word")
    assert saved(page, tmp_path / "decisions.csv") == [[offered[0], word, "1"]]


def test_words_forms_and_examples_stay_text(review: Path, tmp_path: Path, visit: Opener) -> None:
    head, rest = review.read_text().split('id="data">')
    text, tail = rest.split("</script>", 1)
    data, awkward = json.loads(text), " ".join(AWKWARD)
    example = {"source": awkward, "target": f"Les ponts {awkward}", "parallel": True}
    data["questions"][0] |= {"word": awkward, "forms": AWKWARD}
    data["questions"][0]["candidates"][0] |= {"word": "pont", "forms": ["ponts"], "example": example}
    text = json.dumps(data).replace("<", "\\u003c")
    (tmp_path / "page.html").write_text(f'{head}id="data">{text}</script>{tail}')
    page = visit(tmp_path / "page.html")
    expect(page.locator("h2")).to_have_text(awkward)
    expect(page.locator(".example")).to_have_text([f"Les ponts {awkward}", awkward])
    expect(page.locator(".example").first.locator("mark")).to_have_text("ponts")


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
    expect(page.locator(".best")).to_have_count(1)
