import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from report.made_up import AWKWARD

from twostep.report.pages.report import write_report

CHROMIUM = shutil.which("chromium")
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error, a dialog, or a request that fails or leaves the disk."""
    page, problems = browser.new_page(offline=True), []
    for event in ("pageerror", "dialog", "requestfailed"):
        page.on(event, lambda problem: problems.append(problem))
    page.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))
    yield page
    page.close()
    assert not problems


def assert_images_load(page):
    widths = page.evaluate(
        """() => Promise.all([...document.images].map(async (image) => {
            image.loading = "eager";
            await image.decode();
            return image.naturalWidth;
        }))"""
    )
    assert all(widths)
    return len(widths)


def test_a_reader_finds_a_drug_and_follows_its_biomarker_in_a_moved_report(demo_run, page, tmp_path):
    report = shutil.copytree(demo_run.report, tmp_path / "mailed # report")
    markers = pd.read_parquet(demo_run.table("biomarkers.parquet"))
    marker = markers[markers.stable & (markers.verdict == "holds within tissue")].iloc[0]

    page.goto((report / "index.html").as_uri())
    page.get_by_role("searchbox").fill(marker.drug.upper())
    expect(page.locator("#drugs tbody tr:visible")).to_have_count(1)
    page.locator("#drugs").get_by_role("link", name=marker.drug).click()
    expect(page.locator("h1")).to_have_text(marker.drug)
    assert assert_images_load(page) == 5

    page.get_by_role("link", name=marker.feature, exact=True).first.click()
    expect(page.get_by_role("searchbox")).to_have_value(marker.feature)
    expect(page.locator("#features").get_by_role("link", name=marker.drug).first).to_be_visible()

    images = 0
    for name in page.locator("nav a").all_inner_texts():
        page.locator("nav").get_by_role("link", name=name, exact=True).click()
        expect(page.locator("nav [aria-current]")).to_have_text(name)
        page.wait_for_load_state()
        images += assert_images_load(page)
    assert images >= 9


def test_awkward_names_sort_search_and_run_nothing(finished_run, page):
    results = finished_run(AWKWARD, classes=AWKWARD, features=AWKWARD)
    write_report(results)
    page.goto((results.report / "index.html").as_uri())
    gains = pd.read_parquet(results.table("summary.parquet")).sort_values("gain")
    for expected in (gains.drug[::-1], gains.drug):
        page.get_by_role("columnheader", name="Gain").click()
        assert page.locator("#drugs td.name").all_text_contents() == expected.tolist()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("searchbox").fill("no such (drug")
    expect(page.locator("output")).to_have_text("0 of 6")
    page.get_by_role("searchbox").fill('<b>&"')
    page.get_by_role("link", name='<b>&"').click()
    expect(page.locator("h1")).to_have_text('<b>&"')
