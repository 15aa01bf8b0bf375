import shutil

import pytest
from playwright.sync_api import sync_playwright

import flekta

pytestmark = pytest.mark.outside

LABELS = ("<b>&", "<img src=x.png>", "$dlouhý_štítek$" * 5)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(params=["compare", "tasks", "evaluate"])
def report(request, invent, table, run, small_study, tmp_path):
    texts, labels = invent(60, LABELS)
    corpus, path = table("<i>.csv", texts, labels), tmp_path / "report.html"
    if request.param == "tasks":
        tasks = (f"\n[[task]]\nname = '{label}'\npositive = ['{label}']" for label in LABELS)
        small_study.write_text(small_study.read_text() + "".join(tasks), encoding="utf-8")
    if request.param != "evaluate":
        run("compare", corpus, "-l", "cs", "--study", small_study, "--report", path)
    else:
        flekta.Categoriser("cs", "prefix5").fit(texts, labels).save(tmp_path / "<i>")
        run("evaluate", tmp_path / "<i>", corpus, "--report", path)
    return path


def test_the_page_is_self_contained_fits_a_phone_and_shows_labels_as_text(browser, report):
    page = browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(report.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
    assert not complaints
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("[...document.images].every(i => i.naturalWidth && i.width > 300)")
    assert set(page.locator(":is(#labels, #tasks) td:first-child").all_inner_texts()) == set(LABELS)
    assert page.locator("b, i, td img, script").count() == 0
