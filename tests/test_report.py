"""The report, in a real browser."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from churn.publish.report import write_report
from churn.warehouse.on_duckdb import DuckDB
from conftest import HTML_ID
from helpers import churn, one, query, risk

pytestmark = pytest.mark.xdist_group("report")
# Cells whose text runs into the next, and anything that makes the page scroll sideways.
MISFITS = """() => [
  ...[...document.querySelectorAll('td, th, .node, .figures p')].filter(
    cell => cell.clientWidth && cell.scrollWidth > cell.clientWidth + 1),
  ...(document.documentElement.scrollWidth > innerWidth ? [document.documentElement] : []),
].map(element => element.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or playwright.chromium.executable_path
        if not shutil.which(chromium):
            pytest.skip("needs Chromium: `uv run playwright install chromium`")
        yield playwright.chromium.launch(executable_path=chromium)


def opened(browser, out, width=1200, *, is_unfolded=False, **options):
    page, problems = browser.new_page(viewport={"width": width, "height": 800}, **options), []
    page.on(
        "request", lambda request: request.url.startswith("file:") or problems.append(request.url)
    )
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", problems.append)
    page.goto((out / "report.html").as_uri())
    if is_unfolded:
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        page.wait_for_selector("[data-chart]:not([data-begun])", state="detached")
    page.wait_for_selector("body[data-drawn]")
    return page, problems


@pytest.mark.parametrize("width", [320, 768, 1400])
@pytest.mark.parametrize("run", ["shop", "labelled"])
def test_every_chart_draws_offline_and_the_page_fits(browser, request, run, width):
    page, problems = opened(browser, request.getfixturevalue(run), width, is_unfolded=True)
    marks = "charts => charts.map(chart => chart.querySelectorAll('svg .role-mark > *').length)"
    counts = page.eval_on_selector_all(".chart", marks)
    assert len(counts) > 15
    assert all(counts)
    assert page.evaluate(MISFITS) == []
    assert problems == []


def test_search_and_sort_work_and_a_reference_leads_to_the_customer(browser, shop):
    page, problems = opened(browser, shop)
    assert f"of {len(risk(shop)):,}." in page.inner_text("#shown")
    page.click("#list th[data-key=risk]")
    riskiest = f"{risk(shop).churn_probability.max():.0%}"
    assert page.locator("#list td[data-label=Risk]").first.inner_text() == riskiest
    hidden = query(shop, "from contact_list").set_index("customer_id").reference[HTML_ID]
    page.fill("#search", hidden.upper())
    assert page.locator("#list td:first-child").all_inner_texts() == [hidden]
    assert HTML_ID in churn("explain", hidden, "--out", shop)
    page.click("#list td button")
    page.wait_for_selector(".story svg .mark-symbol path")
    purchases = min(24, risk(shop).purchases_total[HTML_ID])
    assert page.locator(".story .chart").first.locator(".mark-symbol path").count() == purchases
    assert page.locator("img").count() == 0
    assert problems == []


def test_the_download_is_the_filtered_view(browser, shop):
    page, _ = opened(browser, shop)
    page.select_option("#action", label="Email")
    page.select_option("#tier", label="Low")
    wanted = query(
        shop, "from contact_list where recommended_action = 'Email' and risk_tier = 'Low'"
    )
    assert f"of {len(wanted):,}, filtered by Email and Low." in page.inner_text("#shown")
    with page.expect_download() as download:
        page.click("#download")
    rows = pd.read_csv(download.value.path(), encoding="utf-8-sig")
    assert dict(zip(rows["rank"], rows.reference, strict=True)) == dict(
        zip(wanted.contact_rank, wanted.reference, strict=True)
    )


def test_a_tap_on_an_interval_shows_the_estimate(browser, shop):
    page, _ = opened(browser, shop, is_unfolded=True, has_touch=True)
    page.locator("[data-chart=hazards] .mark-symbol path").first.tap()
    page.wait_for_selector("#vg-tooltip-element.visible")
    lines = page.locator("#vg-tooltip-element.visible tr").all_inner_texts()
    shown = dict(line.split("\t\n") for line in lines)
    ratios = query(shop, "from hazard_ratios")
    figures = zip(ratios.hazard_ratio, ratios.ratio_low, ratios.ratio_high, strict=True)
    assert (shown["Hazard ratio"], shown["95% from"], shown["To"]) in [
        tuple(f"{figure:.2f}" for figure in its) for its in figures
    ]


STATES = {
    "It is too early to say": "select 1",
    "Retrain the model": "update model_health set verdict = 'retrain', reason = 'It drifted.'",
    "too short to mean churn": "update run_summary set suggested_window_days = 365",
    "The audit failed": "create table audit_checks as select 'A' as check_name, "
    "'B' as compared_with, 1.0 as difference, 0.1 as tolerance, false as has_passed",
    "Nobody is to be contacted": "delete from contact_list; "
    "update action_summary set customers = 0",
    "does not say what a customer is worth": "update run_summary set value_at_risk = null, "
    "revenue_at_risk = null",
    "open until 2026-01-01": "insert into campaign_results (campaign, action, ends_on, verdict) "
    "values ('<b>spring', 'Email', '2026-01-01', 'open')",
}


@pytest.mark.parametrize("words", STATES)
def test_each_state_is_said_and_fits_a_phone(browser, shop, tmp_path, words):
    with DuckDB.connected(shutil.copy(shop / "churn.duckdb", tmp_path)) as db:
        db.execute(STATES[words])
        write_report(db, tmp_path / "report.html")
    page, problems = opened(browser, tmp_path, 360)
    assert words in page.inner_text("main")
    assert page.evaluate(MISFITS) == []
    assert problems == []


def test_the_first_screen_gives_the_threshold_and_the_alternatives(browser, labelled):
    page, _ = opened(browser, labelled)
    summary = page.locator("#summary")
    profit = one(labelled, "select profit from profit_strategies where strategy = 'above_half'")[0]
    for words in (
        "Contact those above 30%",
        "Nobody",
        "Everybody",
        "Those above 50%",
        f"{profit:,.0f}",
    ):
        assert words in summary.inner_text()
    assert summary.bounding_box()["height"] < 800
