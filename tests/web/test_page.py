"""The page in a real browser."""

import re

import pytest
from playwright.sync_api import expect

import cpmind
from tests.web.browsing import (
    PHONE,
    answer_truly,
    enter,
    fits_the_screen,
    in_sight,
    played,
    press,
    settled,
)

pytestmark = pytest.mark.usefixtures("known_secret")


def test_breaking_a_code_by_keyboard(visit):
    page = visit("break")
    expect(page.locator(".palette")).to_be_visible()
    enter(page, "1122", 1)  # the codemaker spends its lie here
    page.keyboard.type("59\n")
    expect(page.get_by_role("alert")).to_have_text("Fill every hole first.")
    page.keyboard.press("Backspace")
    enter(page, "1344", 2)
    expect(page.get_by_role("img", name="0 exact, 1 misplaced").last).to_contain_text("0A1B")
    page.keyboard.press("u")
    expect(page.locator(".played")).to_have_count(1)
    page.reload()
    expect(page.locator(".played .code")).to_have_text("1122")
    page.keyboard.press("h")
    hint = page.locator(".notice .code").text_content()
    enter(page, "", 2)
    expect(page.locator(".played .code").last).to_have_text(hint)
    expect(page.locator(".board-head .code")).to_have_text("????")
    while not page.locator(".verdict").count():
        enter(page, "3632", page.locator(".played").count() + 1)
    expect(page.locator(".verdict")).to_contain_text("You broke the code")
    expect(page.locator(".board-head .code")).to_have_text("3632")
    expect(page.locator(".flagged")).to_have_text(re.compile("^11122.*Lie truly 1A0B"))
    press(page, "Review")
    expect(page.locator(".review td:first-child")).to_have_text(
        played(page).locator(".code").all_text_contents()
    )
    press(page, "Close")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save").click()
    assert cpmind.read_board(saved.value.path()).wrong_rows("3632") == (1,)
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator("#solve .codes")).to_have_text("3632")


def test_trying_to_beat_the_certified_strategy(visit):
    page = visit("keep")
    page.get_by_role("button", name="Bulls and Cows, 1 lie").click()
    expect(page.locator(".board-name")).to_have_text("AB(4,10) with 1 lie")
    expect(page.locator("#keep .entry")).to_be_focused()
    enter(page, "40", 1)
    answer_truly(page, "7095")
    expect(page.locator(".verdict")).to_have_text(re.compile("is 7095.*within my bound of 9"))
    expect(page.locator(".flagged .place")).to_have_text("1")


def test_a_mistyped_score_is_never_sent_as_another(visit):
    page = visit("keep")
    expect(page.locator(".asked")).to_be_visible()
    page.keyboard.type("33\n")
    expect(page.get_by_role("alert")).to_have_text("That score counts 6 pegs, and a code has 4.")
    page.keyboard.press("Backspace")
    page.keyboard.type("37\n")
    expect(page.get_by_role("alert")).to_have_text("Choose each count first.")
    page.keyboard.type("2")
    page.keyboard.press("Backspace")
    enter(page, "10", 1)
    expect(page.locator(".played .tally")).to_have_text("1A0B")


def test_a_reload_waits_for_a_game_that_is_busy(visit):
    page = visit("break")
    expect(page.locator(".palette")).to_be_visible()
    enter(page, "1122", 1)
    page.route("**/api/games/*", lambda route: route.fulfill(status=409, json={}), times=1)
    page.reload()
    expect(page.locator(".played .code")).to_have_text("1122")


def test_messages_stay_in_sight_under_a_long_board(visit):
    page = visit("break", viewport={"width": 360, "height": 480})
    expect(page.locator(".palette")).to_be_visible()
    for row in range(1, 8):
        enter(page, "1111", row)
    page.keyboard.press("Enter")
    for part in (page.get_by_role("alert"), page.locator(".palette")):
        expect(part).to_be_in_viewport(ratio=0.9)
    page.get_by_role("button", name="Start a new game").click()  # far below the board
    expect(page.locator(".played")).to_have_count(0)
    expect(page.locator(".row.current")).to_be_in_viewport(ratio=0.9)


def test_a_setting_that_is_changed_during_a_slow_reply_is_kept(visit):
    page, held = visit("keep"), []
    expect(page.locator(".board-name")).to_have_text("MM(4,6) with 1 lie")
    page.route("**/api/games", lambda route: held.append(route), times=1)
    settings = page.locator("#keep .side")
    settings.get_by_label("rule").select_option("minimax")
    while not held:
        page.wait_for_timeout(10)
    settings.get_by_role("radio", name="0").check()
    held[0].continue_()
    expect(page.locator(".board-name")).to_have_text("MM(4,6) with no lies")


def test_a_slip_is_found_and_mended(visit):
    page, sent = visit("keep"), []
    page.on("request", lambda request: sent.append(f"{request.url} {request.post_data}"))
    settings = page.locator("#keep .side")
    settings.get_by_label("rule").select_option("minimax")
    settings.get_by_role("radio", name="0").check()
    expect(page.locator(".board-name")).to_have_text("MM(4,6) with no lies")
    enter(page, "00", 1)
    answer_truly(page, "3632")
    expect(page.locator(".notice")).to_contain_text(re.compile("No code fits.*Rows 1.* be true"))
    expect(page.locator(".played").first).to_contain_text("Suspect")
    page.get_by_label("Your code").fill("3 6 3 2")
    expect(page.locator(".flag")).to_have_text("Lie truly 1A0B")
    page.get_by_role("button", name="Mend row 1").click()
    page.get_by_role("button", name="Truth: 1A0B").click()
    expect(page.locator(".flag")).to_have_count(0)
    answer_truly(page, "3632")
    expect(page.locator(".verdict")).to_contain_text("Your code is 3632")
    assert sent and not any(re.search(r"\b3\W*6\W*3\W*2\b", request) for request in sent)


def test_walking_a_strategy_and_reading_the_bounds(visit):
    page = visit("explore")
    expect(page.locator(".branch")).to_have_count(14)
    rows = 0
    while page.locator(".branch").count():
        page.locator(".branch").first.press("Enter")
        expect(page.locator(".played")).to_have_count(rows := rows + 1)
    assert rows <= 7
    expect(page.locator(".verdict")).to_have_text(f"Solved in {rows} guesses")
    page.keyboard.press("Backspace")
    expect(page.locator(".played")).to_have_count(rows - 1)
    page.reload()
    expect(page.locator(".played")).to_have_count(rows - 1)
    page.goto(page.url.partition("answers=")[0] + "answers=4A0B,2A2B")
    expect(page.get_by_label("Position")).to_contain_text("3more at worst")
    page.get_by_role("link", name="Bounds").click()
    expect(page.get_by_role("row", name=re.compile("^2 9 .* 8 9 ?† .* 7–10"))).to_be_visible()
    expect(page.get_by_role("row", name=re.compile("^3 11 .* 10 10 ?† "))).to_be_visible()
    expect(page.get_by_role("columnheader").last).to_contain_text("its ending is not known")


def test_explore_keeps_its_board_in_sight_goes_one_step_back_and_drops_it_for_a_bad_link(visit):
    page = settled(visit("explore", **PHONE))
    for rows in (1, 2):
        page.locator(".branch").nth(-2).press("Enter")
        expect(played(page)).to_have_count(rows)
        in_sight(page.locator(".row.current"))
    page.go_back()
    expect(played(page)).to_have_count(1)
    page.goto(page.url.replace("lies=1", "lies=9"))
    in_sight(page.get_by_role("alert"))
    expect(page.locator("#explore .board")).to_be_hidden()
    press(page, "From the start")
    expect(page.locator(".branch")).to_have_count(14)


def test_a_branch_of_the_last_strategy_is_not_followed_in_the_next(visit):
    page, held = visit("explore"), []
    expect(page.locator(".branch")).to_have_count(14)
    page.route("**/api/strategy", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="Bulls and Cows, 1 lie").click()
    page.locator(".branch").first.click()
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.locator(".board-name")).to_contain_text("AB(4,10) with 1 lie")
    expect(page.locator(".played")).to_have_count(0)
    page.locator(".branch").first.click()  # 0A0B, which is true of 6 * 5 * 4 * 3 codes
    expect(page.get_by_label("Position")).to_contain_text("no lie for 360 codes, 1 lie for 4,680")


def test_a_dark_phone_plays_by_touch_and_never_scrolls_sideways(visit):
    page = visit("break", color_scheme="dark", **PHONE)
    page.get_by_role("radio", name="Super").tap()
    expect(page.locator(".palette button")).to_have_count(8)
    for symbol in "18827":
        page.locator(".palette").get_by_role("button", name=symbol).tap()
    page.get_by_role("button", name="Guess").tap()
    expect(page.locator(".played .code")).to_have_text("18827")
    tops = page.locator(".played .peg").evaluate_all("pegs => pegs.map(peg => peg.offsetTop)")
    assert len(set(tops)) == 1  # a row's pegs share a line
    ready = {"Keep": ".asked", "Solve": ".branch", "Explore": ".branch", "Bounds": "table"}
    assert fits_the_screen(page)
    for name, part in ready.items():
        page.get_by_role("link", name=name, exact=True).tap()
        expect(page.locator(f"#{name.lower()} {part}").first).to_be_visible()
        assert fits_the_screen(page), name
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.get_by_role("button", name="Dark theme").tap()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "light")
