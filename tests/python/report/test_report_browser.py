"""Two pages in a real Chromium, offline: on a phone, on a desk and on paper."""

import os
import re
import shutil
from contextlib import contextmanager

import awkward_shop
import pytest
from awkward_shop import MARKUP, TWINS, UNBROKEN, URL
from pages import content, report_of
from playwright.sync_api import expect, sync_playwright

from dbt_segmentation.cli import main

PHONE, DESK = 390, 1280
# A4 less its margins, in CSS pixels.
PAPER = 703
OPEN_FOLDS = "document.querySelectorAll('details').forEach(fold => fold.open = true)"
MARKS = ".point, .slice, .js-line, .js-fill, .gl-container canvas, img"
# The text of whatever sticks out of its card, or is wider than its own box.
CUT_OFF = """selector => [...document.querySelectorAll(selector)].filter(each => {
    const [own, card] = [each, each.closest(".card, nav")].map(e => e.getBoundingClientRect());
    const sticksOut = own.left < card.left - 1 || own.right > card.right + 1;
    return own.width && (sticksOut || each.scrollWidth > each.clientWidth + 1);
}).map(each => each.textContent)"""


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
    assert errors == []
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [path.as_uri()]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return awkward_shop.build(tmp_path_factory.mktemp("awkward"))


@pytest.fixture(scope="module")
def shop_file(shop, tmp_path_factory):
    return report_of(shop, tmp_path_factory.mktemp("report"), awkward_shop.edits(shop))


@pytest.fixture(scope="module", params=[PHONE, DESK, PAPER], ids=["phone", "desk", "paper"])
def page(browser, shop_file, request):
    """The awkward shop, with its folds open."""
    with opened(browser, shop_file, request.param) as page:
        if request.param == PAPER:
            page.evaluate("dispatchEvent(new Event('beforeprint'))")
            page.emulate_media(media="print")
        else:
            page.evaluate(OPEN_FOLDS)
        yield page


@pytest.fixture(scope="module")
def demo_page(browser, demo, tmp_path_factory):
    with opened(browser, report_of(demo, tmp_path_factory.mktemp("report")), DESK) as page:
        yield page


def card(page, title):
    return page.locator(".card", has=page.locator("h3", has_text=title))


def view(page, title, name):
    """The first chart with the title, in the named view, whether or not that is showing."""
    return card(page, title).first.locator(".view", has=page.locator("h4", has_text=name))


def cells(grid):
    return grid.locator("tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )


def test_the_file_gives_away_no_customer(shop, shop_file):
    text = content(shop_file)
    words = ["example.com", "engraved", "prospect", *awkward_shop.IDS]
    assert [word for word in words if word in text.replace(",", "")] == []

    spends = [float(spend) for (spend,) in shop.rows("select monetary from seg_rfm_customers")]
    values = [*spends, *awkward_shop.PHONES, *awkward_shop.INCOMES, *map(int, awkward_shop.IDS)]
    precise = {float(f"{value:.{digits}g}") for value in values for digits in range(5, 12)}
    precise -= {float(f"{value:.4g}") for value in values}
    found = re.findall(r"\d+(?:\.\d+)?", text) + re.findall(r"\d+(?:,\d{3})+", text)
    assert precise & {float(each.replace(",", "")) for each in found} == set()

    visible = re.sub(r"<script.*?</script>", "", text, flags=re.S)
    large = re.findall(r"\d{2,3}(?:,\d{3})+|\d(?:,\d{3}){2,}", visible)
    long = {each for each in large if len(each.replace(",", "").rstrip("0")) > 3}
    assert long <= {f"{sum(spends):,.0f}"}
    assert "5,550,000,000" in text or "7,130,000,000" in text
    assert "Withheld, since they repeat the id: id." in text


def test_an_export_gives_the_same_page(shop, tmp_path):
    output = tmp_path / "exported.html"
    assert main(["report", f"--database={shop.folder / 'export [1]'}", f"--output={output}"]) == 0
    assert content(output) == content(report_of(shop, tmp_path))


def test_a_rate_is_of_those_who_have_a_value(page):
    lanes = card(page, "Responses").first.locator(".lane").all_inner_texts()
    assert sorted(re.split(r"\n+", lane)[1:] for lane in lanes) == [
        ["0%", "0 of the 200 who have a value"],
        ["69%", "22 of the 32 who have a value"],
    ]


def test_a_share_is_a_number_and_a_year_is_a_year(page):
    for column, median in (("discount_share", "0.37"), ("joined", "2019")):
        spread = view(page, "Spread within each cluster", column)
        assert spread.locator("strong").all_text_contents() == [median] * 2
    assert ["2019", "20%", "20%"] in cells(view(page, "Who is in each cluster", "joined"))
    assert not re.search(r"2,0[12]\d", card(page, "The columns").inner_text())


def test_nobody_is_zero_percent_and_not_a_blank(page):
    rows = cells(view(page, "Who is in each cluster", "kind"))
    assert [sorted(row[1:]) for row in rows] == [["0%", "100%"]] * 2


def test_labels_follow_the_settings(page):
    moves = card(page, "Moves between segments").inner_text()
    assert "(new or back)" in moves
    assert "first purchase" not in moves
    assert "Purchase days" in card(page, "What to do").text_content()
    assert "Orders" not in page.locator("main").inner_text()


def test_moves_add_up(page):
    *rows, totals = cells(card(page, "Moves between").locator(".view").first)
    counts = [[int(cell or 0) for cell in row[1:]] for row in rows]
    assert [sum(row[:-1]) for row in counts] == [row[-1] for row in counts]
    assert totals == ["Total", *(str(sum(column)) for column in zip(*counts, strict=True))]


def test_the_same_customers_have_one_colour_under_both_methods(page):
    colours = [
        {
            key.inner_text().split(" · ")[0]: key.locator("i").get_attribute("style")
            for key in table.locator(".key").all()
        }
        for table in card(page, "The clusters and their rules").all()
    ]
    assert colours[0]["1"] == colours[1]["2"] != colours[0]["2"] == colours[1]["1"]


def test_long_names_and_all_figures_can_be_read(page):
    for title in ("Customers and revenue", "Moves between", "What to do", "Expected revenue"):
        shown = card(page, title).inner_text()
        assert [name for name in (MARKUP, UNBROKEN, *TWINS) if name not in shown] == []
    assert URL in card(page, "What to do").inner_text()
    selector = "nav a, h3, h4, select, .lane > :not(div), .bar span, .listing :is(td, tbody th)"
    if page.viewport_size["width"] == PAPER:
        selector += ", .grid, .grid td, .plot"
    assert page.evaluate(CUT_OFF, selector) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_a_wide_grid_keeps_its_row_names_in_sight(page):
    grid = card(page, "Moves between").locator(".view:visible")
    grid.locator(".scroll").evaluate("frame => frame.scrollLeft = frame.scrollWidth")
    frame = grid.locator(".scroll").bounding_box()
    name, *_, total = (
        each.bounding_box() for each in grid.locator("tbody tr:last-child > *").all()
    )
    assert frame["x"] - 1 <= name["x"] < name["x"] + name["width"] <= total["x"]
    assert total["x"] + total["width"] <= frame["x"] + frame["width"] + 1
    if page.viewport_size["width"] == PHONE:
        expect(grid.locator(".hint")).to_be_visible()


def test_markup_stays_text(page):
    for title in ("Segments by size", "In two dimensions"):
        plot = card(page, title).first.locator(".plot:visible")
        plot.scroll_into_view_if_needed()
        expect(plot).to_contain_text(MARKUP[:12])
    for title in ("Loadings", "Correlations", "Who buys the most", "Customers in each group"):
        assert MARKUP in card(page, title).inner_text()
    assert page.locator("main b, tspan[style*=bold]").count() == 0


def test_the_demo_opens_light_and_a_menu_changes_the_view(demo, demo_page):
    demo_page.wait_for_selector(".slice")
    assert demo_page.locator("[data-drawn]").count() < 3
    assert demo_page.locator("details[open] > summary").all_inner_texts() == [
        "Method: kmeans 4 clusters"
    ]
    flat = card(demo_page, "In two dimensions").first
    flat.scroll_into_view_if_needed()
    flat.locator("select").select_option(label="Orders against Spend")
    expect(flat.locator(".ytitle:visible")).to_contain_text("Orders")
    assert flat.locator(".view:visible .point").count() == 2500 + 4


def test_the_wheel_scrolls_past_a_3d_plot_which_then_lets_go(demo_page):
    solid = card(demo_page, "In three dimensions").first
    solid.scroll_into_view_if_needed()
    solid.locator("canvas").first.hover()
    before = demo_page.evaluate("scrollY")
    demo_page.mouse.wheel(0, -3000)
    demo_page.wait_for_function("before => scrollY < before", arg=before)
    solid.locator("canvas").first.wait_for(state="detached")


def test_a_rule_is_ready_to_copy(demo, demo_page):
    card(demo_page, "The clusters and their rules").first.locator("button").first.click()
    assert demo_page.evaluate("getSelection().toString()") == demo.value(
        "select arg_max(rule, customer_count) from seg_clusters where algorithm = 'kmeans'"
    )


def test_the_elbow_says_how_it_was_found(demo_page):
    caption = card(demo_page, "the elbow").locator(".caption").first.text_content()
    assert "farthest below the line" in caption
    assert "bends most" not in caption


def test_every_figure_prints(demo_page):
    """Looks at the page at the moment when Chromium's own printing has prepared it."""
    demo_page.evaluate(
        """marks => addEventListener("beforeprint", () => {
            const plots = [...document.querySelectorAll(".view:not([hidden]) .plot")];
            window.printed = {
                folded: document.querySelectorAll("details:not([open])").length,
                blank: plots.filter(plot => !plot.querySelector(marks)).length,
                plots: plots.length,
                images: [...document.images].map(image => image.src.length),
            };
        })""",
        MARKS,
    )
    assert demo_page.pdf(format="A4").count(b"/Subtype /Image") >= 3
    printed = demo_page.evaluate("printed")
    assert (printed["folded"], printed["blank"]) == (0, 0)
    assert printed["plots"] > 20
    # A blank image packs into a few kilobytes.
    assert [size > 20_000 for size in printed["images"]] == [True] * 3
    assert demo_page.locator("details[open]").count() == 1
