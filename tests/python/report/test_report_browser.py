"""The page in a real Chromium, offline."""

import os
import re
import shutil
from contextlib import contextmanager

import pytest
from pages import content, report_of
from playwright.sync_api import sync_playwright

from builds import Warehouse, write_csv

MARKUP = "<b>&lt;%{x}</script>"
# Draws one view of a chart, and counts its marks.
DRAW = """async (card, view) => {
    const menu = card.querySelector("select");
    if (menu) menu.selectedIndex = view;
    await draw(card);
    return card.querySelectorAll(
        ".point, .slice, .hm image, .js-line, .js-fill, .gl-container canvas"
    ).length;
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--enable-unsafe-swiftshader"]
        )


@contextmanager
def opened(browser, path, width):
    """The page, which must log no error and ask for nothing but itself."""
    errors, requests = [], []
    with browser.new_context(offline=True, viewport={"width": width, "height": 800}) as context:
        page = context.new_page()
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert errors == []
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [path.as_uri()]


def test_every_chart_of_the_demo_is_drawn(browser, demo, tmp_path):
    with opened(browser, report_of(demo, tmp_path), 1280) as page:
        page.wait_for_selector(".chart .point")
        assert page.locator("[data-drawn]").count() < 5

        solid = page.locator(".chart", has_text="In three dimensions").first
        solid.scroll_into_view_if_needed()
        solid.locator("canvas").first.wait_for()
        page.evaluate("scrollTo(0, 0)")
        solid.locator("canvas").first.wait_for(state="detached")

        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        cards = page.locator(".chart").all()
        assert len(cards) > 35
        assert [card.inner_text() for card in cards if not card.evaluate(DRAW, 0)] == []
        assert page.locator(".no-webgl").count() == 0

        flat = page.locator(".chart", has_text="In two dimensions").first
        flat.locator("select").select_option(label="Orders against Spend")
        flat.locator(".ytitle", has_text="Orders").wait_for()
        clusters = demo.value("select count(*) from seg_clusters where algorithm = 'kmeans'")
        assert flat.locator(".point").count() == 2500 + clusters


def test_markup_in_names_and_values_stays_text(browser, tmp_path):
    """A made-up table with PCA, a text feature, a response and e-mail addresses, on a phone."""
    number, kind, response = (f"{MARKUP}{end}" for end in "nkr")
    header = f"id,{number},size,{kind},{response},email"
    rows = [
        (
            770_000 + i,
            i % 2 * 90 + i % 7,
            2 ** (i % 11),
            f"{MARKUP}{i % 3}",
            i % 2,
            f"{i}@a.example",
        )
        for i in range(200)
    ]
    clustering = {
        "path": write_csv(tmp_path / "people.csv", header, rows),
        "id": "id",
        "features": [number, "size", kind],
        "describe": [response, "email", "id"],
        "pca": 2,
        "algorithms": {"kmeans": {"k": 3}},
    }
    warehouse = Warehouse(tmp_path).build(seg_clusterings={"people": clustering})
    path = report_of(warehouse, tmp_path)
    assert not re.search(r"a\.example|\b770,?[01]\d\d\b", content(path))
    assert "Withheld as likely ids: id." in content(path)

    with opened(browser, path, 390) as page:
        shown = {}
        for card in page.locator(".chart").all():
            title = card.locator("h3").inner_text()
            for view in range(card.locator("option").count() or 1):
                assert card.evaluate(DRAW, view), title
                shown[title] = shown.get(title, "") + card.locator(".plot").text_content()
                assert card.locator("b, tspan[style*=bold]").count() == 0, title
        for title in ("Loadings", "Correlations", "Who is in each cluster", "In two dimensions"):
            assert MARKUP in shown[title]
        assert "Responses and other yes-or-no columns" in shown
        assert page.locator("tbody th", has_text=number).count() >= 1


def test_markup_in_a_segment_stays_text(browser, demo, tmp_path):
    script = "".join(
        f"update seg_rfm_{table} set {column} = '{MARKUP}' where {column} = 'Champions';"
        for table, column in [
            ("segments", "segment"),
            ("customers", "segment"),
            ("backtest", "segment"),
            ("transitions", "to_segment"),
        ]
    )
    with opened(browser, report_of(demo, tmp_path, script), 390) as page:
        assert page.locator("tbody th", has_text=MARKUP).count() == 1
        for title in ("Customers and revenue", "Segments by size", "Backtest", "Moves between"):
            card = page.locator(".chart", has_text=title)
            card.evaluate(DRAW, 0)
            assert MARKUP in card.locator(".plot").text_content()
