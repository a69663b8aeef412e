"""The dashboard in real Chromium, served by the real command."""

import csv
import shutil
from datetime import UTC, datetime
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect, sync_playwright

from rtk_ledger.demo.sample import fill
from rtk_ledger.records import HOUR, SECOND
from rtk_ledger.text.times import to_micros
from tests.builders import History, Transcript, import_home
from tests.fleet.helpers import server_process, started
from tests.support import open_ledger
from tests.web.helpers import PAGES

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
MARKUP = "</script><img src=x onerror=alert(1)><a href='/x'>y</a>"
COMMAND = f'grep -rn "{MARKUP}" src'
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder, now = tmp_path_factory.mktemp("browser"), datetime.now(UTC)
    history, at = History(folder), to_micros(now) - HOUR
    history.run(COMMAND, (10, 7000), at)
    Transcript(folder).call(COMMAND, at=at - 99 * SECOND)
    with open_ledger(folder / "ledger.db") as ledger:
        fill(ledger, now, days=16)
        import_home(ledger, folder, host=f"<b>{MARKUP}", agent=f"<i>{MARKUP}")
    with server_process("--no-import", "--db", folder / "ledger.db") as (_, url):
        yield url


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, address):
    """Opens pages, and fails the test on any console error, dialog or outside request."""
    faults, contexts = [], []

    def open_page(path, width=1280, **options):
        contexts.append(
            browser.new_context(base_url=address, viewport={"width": width, "height": 900}, **options)
        )
        page = contexts[-1].new_page()
        page.on(
            "console", lambda message: message.type in ("error", "warning") and faults.append(message.text)
        )
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def drawn(page):
    expect(page.locator(".chart:not([data-drawn])")).to_have_count(0)
    for chart in page.locator(".chart").all():
        assert chart.locator(".point").count() > 0
    return page


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_page_draws_its_charts_and_fits_the_window(visit, width, scheme):
    page, charts = visit("/", width, color_scheme=scheme), 0
    for path in [*PAGES, "/agents/hermes", "/commands/ls", f"/reports/{datetime.now(UTC):%G-W%V}"]:
        page.goto(path)
        charts += drawn(page).locator(".chart").count()
        assert page.evaluate("document.documentElement.scrollWidth") == width, path
    assert charts == 10


def test_filter_by_clicking_go_back_drill_to_an_entry_and_download(visit, address):
    page = visit("/?period=all")
    everything = page.locator(".tile.lead .value").inner_text()
    page.locator("#by-agent").get_by_role("link", name="Codex", exact=True).click()
    expect(page).to_have_url(f"{address}/?period=all&agent=codex")
    expect(page.locator(".tile.lead .value")).not_to_have_text(everything)
    page.go_back()
    expect(page.locator(".tile.lead .value")).to_have_text(everything)
    page.go_forward()

    figure = page.locator("#by-command tr", has_text="cargo test").locator("td a").first
    saved = int(figure.inner_text().replace(",", ""))
    figure.click()
    with page.expect_download() as download:
        page.get_by_role("link", name="as CSV").click()
    with open(download.value.path(), newline="") as file:
        rows = list(csv.DictReader(file))
    assert sum(int(row["saved_tokens"]) for row in rows) == saved
    assert {(row["agent"], row["family"]) for row in rows} == {("codex", "cargo test")}

    page.locator("#entries .command a").first.click()
    expect(page.locator("h1")).to_have_text("How this figure was reached")
    expect(page.locator(".details")).to_contain_text(rows[-1]["call_id"])
    page.go_back()
    page.locator(".chip", has_text="Codex").click()
    expect(page).to_have_url(f"{address}/entries?period=all&family=cargo+test")


def test_markup_in_a_command_or_a_name_stays_text_in_tables_and_charts(visit):
    page = visit("/entries?q=onerror")
    expect(page.locator(".command code").first).to_have_text(COMMAND)
    for path in [
        "/",
        "/agents",
        "/fail-open",
        f"/reports/{datetime.now(UTC):%G-W%V}",
        "/regressions?family=grep",
    ]:
        page.goto(path)
        assert drawn(page).locator("main img, main a[href='/x'], main i").count() == 0, path
    page.evaluate(
        """() => {
            const chart = document.querySelector(".chart");
            const holds = (text) => text.includes("onerror");
            const curveNumber = chart.data.findIndex((trace) => trace.hovertext?.some(holds));
            Plotly.Fx.hover(chart, [{ curveNumber, pointNumber: chart.data[curveNumber].hovertext.findIndex(holds) }]);
        }"""
    )
    expect(page.locator(".hovertext")).to_contain_text(COMMAND[:60])
    assert page.locator(".hovertext a").count() == 0


def test_a_bar_leads_to_its_days_entries(visit):
    page = drawn(visit("/?period=7d"))
    bar = page.locator(".chart").nth(1).locator(".bars .point").nth(3)
    bar.scroll_into_view_if_needed()
    box = bar.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
    page.wait_for_url("**/entries?since=*&until=*")


def test_the_keyboard_reaches_pages_periods_filters_and_the_theme(visit, address):
    page = drawn(visit("/", color_scheme="light"))
    paper = page.locator(".main-svg").first
    expect(paper).to_have_css("background-color", "rgb(255, 255, 255)")
    page.keyboard.press("t")
    expect(paper).to_have_css("background-color", "rgb(23, 27, 36)")
    for key, path in [
        ("a", "/?period=all"),
        ("6", "/entries?period=all"),
        ("n", "/entries?period=all&page=2"),
    ]:
        page.keyboard.press(key)
        page.wait_for_url(address + path)
    page.keyboard.press("f")
    page.locator("input[name=agent]").fill("hermes")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{address}/entries?period=all&agent=hermes")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_tables_and_filters_work_without_javascript(visit):
    page = visit("/", java_script_enabled=False)
    expect(page.locator(".chart").first).to_be_hidden()
    page.get_by_text("Show as a table").click()
    expect(page.locator(".as-table tbody tr").first).to_be_visible()
    page.get_by_text("Filter and dates").click()
    page.get_by_label("Outcome").select_option("fail_open")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".chip")).to_contain_text("Failed open")


def test_the_demo_is_labelled_and_leaves_the_users_ledger_alone(home, tmp_path):
    with started("demo", "--port", 0, RTK_LEDGER_DB=home / "own.db", TMPDIR=tmp_path) as demo:
        url = next(word for line in demo.stdout for word in line.split() if word.startswith("http://"))
        with urlopen(url) as response:
            assert "Sample data." in response.read().decode()
        assert list(tmp_path.glob("rtk-ledger-demo-*"))
        demo.terminate()
        demo.wait()
    assert [*home.iterdir(), *tmp_path.glob("rtk-ledger-demo-*")] == []
