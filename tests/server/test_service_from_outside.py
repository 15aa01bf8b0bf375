import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.outside

TOKEN = "sesame"


@pytest.fixture(scope="module")
def service(serving, train, tmp_path_factory):
    model = train(tmp_path_factory.mktemp("models") / "news.flekta", "<img src=x>{}".format)
    with serving(model, token=TOKEN) as running:
        yield running


def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(service, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/openapi.json"]
    command += ["--checks", checks, "--seed", "0", "--max-examples", "100"]
    command += ["--header", f"Authorization: Bearer {TOKEN}"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout


def test_the_page_works_by_keyboard_on_a_phone_and_shows_text_as_text(service):
    text = "😀 Brankář chytil penaltu <img src=x onerror=alert(1)> & " + "ne" * 60
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 740})
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(service.url)
        expect(page.locator("#token")).to_be_focused()
        page.keyboard.type(TOKEN)
        page.keyboard.press("Tab")
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("#label")).to_have_text("<img src=x>sport")
        expect(page.locator("#reasons")).to_have_text(text)
        assert "Brankář" in page.locator("mark").all_inner_texts()
        assert {"chytit", "VERB"} <= set(page.locator("td").all_inner_texts())
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert all(url.startswith((service.url, "data:")) for url in requests)
