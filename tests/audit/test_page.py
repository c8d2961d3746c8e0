"""The review page, driven in Chromium as a person would drive it."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from xlabsa import Span, audit_file

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]

# The screen position of a character, counted in UTF-16 units as the browser does.
POSITION = """(text, [words, edge]) => {
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  let at = text.textContent.indexOf(words) + (edge ? words.length - 1 : 0);
  while (walker.nextNode() && at >= walker.currentNode.length) at -= walker.currentNode.length;
  const range = new Range();
  range.setStart(walker.currentNode, at);
  range.setEnd(walker.currentNode, at + 1);
  const box = range.getBoundingClientRect();
  return [edge ? box.right - 1 : box.left + 1, box.top + box.height / 2];
}"""


@pytest.fixture(scope="module")
def browser():
    programs = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if not (program := next(programs, None)):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def review(browser, tmp_path):
    """Opens a file's page, and fails the test on any script error or request for anything else."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 1600})
    faults = []

    def open_page(path):
        html = audit_file(path, page=tmp_path / f"{path.name}.html").page
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == html.as_uri() or faults.append(request))
        page.goto(html.as_uri())
        return page

    yield open_page
    context.close()
    assert not faults


def card(page, sentence_id):
    return page.locator(".card").filter(has=page.locator(f'.id:text-is("{sentence_id}")'))


def listed(page):
    return page.locator(".card .id").all_text_contents()


def drag_over(text, words):
    text.scroll_into_view_if_needed()
    mouse = text.page.mouse
    mouse.move(*text.evaluate(POSITION, [words, 0]))
    mouse.down()
    mouse.move(*text.evaluate(POSITION, [words, 1]), steps=2)
    mouse.up()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, tmp_path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save corrections").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    return path


def decisions(page, tmp_path):
    entries = json.loads(saved(page, tmp_path).read_text())["corrections"]
    return [(each["sentence_id"], each["action"], each.get("target")) for each in entries]


def test_the_whole_loop_by_mouse(review, projected, tmp_path, xlabsa_cli, opinions_in, labelled):
    page = review(projected)
    drag_over(card(page, "unsure").locator(".editable"), "ntil so")
    page.get_by_role("button", name="Use these words").click()
    card(page, "lost").get_by_role("button", name="Select words").click()
    page.mouse.click(*card(page, "lost").locator(".editable").evaluate(POSITION, ["iter", 0]))
    page.get_by_role("button", name="Use these words").click()
    card(page, "collides").get_by_role("button", name="Accept").first.click()
    card(page, "collides").get_by_role("button", name="Absent").click()
    page.reload()
    expect(card(page, "unsure").locator(".editable mark")).to_have_text("lentil soup")
    expect(page.locator("#progress-text")).to_have_text("4 of 5 flagged spans reviewed")

    corrections, out = saved(page, tmp_path), tmp_path / "out.xml"
    xlabsa_cli("audit", projected, "--apply", corrections, "-o", out)
    opinions = opinions_in(out)
    assert (opinions["unsure"][0].target, opinions["unsure"][0].span) == (
        "lentil soup",
        Span(7, 18),
    )
    assert (opinions["lost"][0].target, opinions["lost"][0].unplaced) == ("waiter", None)
    assert [opinion.unplaced for opinion in opinions["collides"]] == [None, "lost"]
    assert list(audit_file(out).causes) == ["suspect-translation"]

    other = labelled(("The soup.", ("soup", 4, 8)))
    refused = xlabsa_cli("audit", other, "--apply", corrections, "-o", out, status=2)
    assert "made for another file" in refused.stderr
    expect(review(other).locator(".verdict")).to_have_count(0)


def test_a_held_key_decides_one_span(review, projected, tmp_path):
    page = review(projected)
    for _ in range(3):
        page.keyboard.down("x")
    page.keyboard.up("x")
    assert len(decisions(page, tmp_path)) == 1


def test_the_whole_loop_by_keyboard(review, labelled, tmp_path, opinions_in):
    path = labelled(
        ("😍🍕 La pizza è ottima.", ("pizza", 8, 13)),
        ("👨‍👩‍👧 pizza and pizza", ("pizza", 11, 16)),
        ("Too dear.", ("bill", 0, 4)),
        ("😀 L'antipasto misto, ottimo.", ("anti", 4, 8)),
    )
    page = review(path)
    assert listed(page) == ["s1", "s2", "s0", "s3"]
    expect(card(page, "s0").locator(".before mark")).to_have_text("zza è")
    expect(card(page, "s0").locator(".after mark")).to_have_text("pizza")
    press(page, "1", "x", "x", "u", "k", "j", "a")
    press(page, "ArrowLeft", "ArrowRight", "Shift+ArrowRight", "-", "-", "+", "Enter")
    with page.expect_download() as download:
        press(page, "s")
    out = tmp_path / "out.xml"
    assert audit_file(path, out, corrections=download.value.path()).remaining == 0
    targets = [opinions[0].target for opinions in opinions_in(out).values()]
    assert targets == ["pizza", "pizza", None, "antipasto mist"]
    assert audit_file(out).errors == 0


def test_part_of_a_word_and_opinions_that_share_a_span(review, labelled, tmp_path):
    page = review(labelled(("😎 Pizzası güzeldi.", ("güzel", 10, 15), ("güzel", 10, 15))))
    page.keyboard.down("Alt")
    drag_over(page.locator(".editable"), "Pizza")
    page.keyboard.up("Alt")
    press(page, "Enter")
    assert decisions(page, tmp_path) == [("s0", "select", "Pizza")] * 2


def test_shift_click_extends_and_a_refused_storage_is_told(review, labelled, tmp_path):
    page = review(labelled(("The hot lentil soup was fine.", ("fine", 25, 29))))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    text = page.locator(".editable")
    page.mouse.click(*text.evaluate(POSITION, ["oup", 0]))
    page.keyboard.down("Shift")
    page.mouse.click(*text.evaluate(POSITION, ["ntil", 0]))
    page.keyboard.up("Shift")
    press(page, "Enter")
    expect(page.locator(".notice")).to_contain_text("will not keep your decisions")
    assert decisions(page, tmp_path) == [("s0", "select", "lentil soup")]


def test_matching_spans_share_a_colour(review, projected):
    colours = "marks => marks.map(mark => getComputedStyle(mark).backgroundColor)"
    collides = card(review(projected), "collides")
    first, second = collides.locator(".source mark").evaluate_all(colours)
    collides.locator(".source mark").last.click()
    assert first != second
    assert collides.locator(".editable mark").evaluate_all(colours) == [second]


def test_filters_search_and_charts(review, projected):
    page = review(projected)
    assert listed(page) == ["suspect", "unsure", "lost", "collides"]
    page.locator("#causes").get_by_text("collision").click()
    assert listed(page) == ["collides"]
    page.locator("#causes").get_by_text("collision").click()
    page.get_by_label("1 span from 0.3 to 0.4").click()
    assert listed(page) == ["unsure"]
    page.get_by_label("1 span from 0.3 to 0.4").click()
    press(page, "/")
    page.keyboard.type("CAY guzel")
    assert listed(page) == ["sure"]
    press(page, "Escape", "a")
    page.get_by_label("Search").fill("")
    page.get_by_role("button", name="Reviewed").click()
    assert listed(page) == ["sure"]


def test_two_tabs_share_their_work(review, projected, tmp_path):
    first, second = review(projected), review(projected)
    card(first, "lost").get_by_role("button", name="Absent").click()
    expect(card(second, "lost").locator(".verdict")).to_have_text("Absent")
    card(second, "unsure").get_by_role("button", name="Accept").click()
    assert decisions(second, tmp_path) == [("unsure", "accept", "The"), ("lost", "absent", None)]


def test_review_text_stays_text(review, labelled):
    text = "</script><!-- <b id=bold>$style</b> &amp;\r\n\u2028 soup"
    path = labelled((text, ("<b id=bold>", 0, 11)), name="<i>$x.jsonl", ids=["<u>"])
    page = review(path)
    assert page.locator(".editable").text_content() == text
    assert (listed(page), page.locator("h1").text_content()) == (["<u>"], path.name)
    assert page.locator("#bold, u, h1 i").count() == 0


def test_ten_thousand_sentences_are_drawn_a_page_at_a_time(review, labelled):
    rows = [(f"The soup number {n} was hot.", ("soup", 5, 9)) for n in range(10_000)]
    page = review(labelled(*rows, name="in.jsonl"))
    assert len(listed(page)) == 40
    page.locator(".card").last.get_by_role("button", name="Absent").click()
    assert listed(page)[0] == "s40"
    page.get_by_label("Search").fill("number 9999 ")
    assert listed(page) == ["s9999"]


def test_nothing_overflows_a_narrow_window(review, projected):
    page = review(projected)
    page.set_viewport_size({"width": 360, "height": 700})
    edges = "nodes => nodes.map(node => node.getBoundingClientRect().right)"
    assert max(page.locator("button, .text, .panel").evaluate_all(edges)) <= 360
