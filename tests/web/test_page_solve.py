"""Solve in a real browser."""

import re

from playwright.sync_api import expect

import cpmind
from cpmind.text.plain import format_board
from tests.web.browsing import (
    PHONE,
    button,
    choose,
    double_tap,
    enter,
    fits_the_screen,
    headline,
    in_sight,
    paste,
    played,
    press,
    settled,
)


def fitting(text, **options):
    return f"{cpmind.solve(cpmind.parse_board(text, **options), count=True).count:,} codes fit"


def test_a_game_is_followed_from_the_opening_to_the_win(visit):
    page = settled(visit("solve"))
    expect(page.locator(".caption")).to_contain_text(re.compile(r"MM\(4,6\) means.*1A2B is"))
    choose(page, "Wrong scores", "1")
    enter(page, " 31", 1)  # for the guess that is offered, a score that no code gives
    while settled(page).locator(".row.current").is_visible():
        exact, misplaced = cpmind.score("3632", page.locator(".current .code").text_content())
        enter(page, f" {exact}{misplaced}", played(page).count() + 1)
    expect(page.locator(".dock")).to_contain_text(
        re.compile("Solved in . guesses: the code is 3632")
    )
    expect(page.locator(".flagged .place")).to_have_text("1")


def test_rows_are_changed_trusted_removed_and_brought_back(visit):
    page = settled(visit("solve"))
    choose(page, "Wrong scores", "1")
    enter(page, "112210", 1)
    enter(page, "134402", 2)
    press(page, "Edit row 2")
    enter(page, "01", 2)
    expect(headline(page)).to_have_text(fitting("1122 1A0B\n1344 0A1B", lies=1))
    press(page, "Edit row 2")
    press(page, "Trust")
    press(page, "Edit row 1")
    press(page, "Remove")
    expect(headline(page)).to_have_text(fitting("1344 0A1B", lies=1, trust=[1]))
    page.keyboard.press("Control+z")
    shared = visit(page.url.partition("#")[2])
    expect(headline(shared)).to_have_text(fitting("1122 1A0B\n1344 0A1B", lies=1, trust=[2]))


def test_a_winning_score_is_doubted_unless_it_really_won(visit):
    page = visit("solve?lies=1&row=3632+4.0")
    expect(page.locator(".dock")).to_contain_text("That winning score may be a lie")
    press(page, "Edit row 1")
    press(page, "It won")
    expect(page.locator(".dock")).to_contain_text("Solved in 1 guess: the code is 3632.")


def test_a_board_in_colour_names_takes_a_game_and_lies_that_a_reload_keeps(visit):
    page = paste(visit("solve"), "red red blue blue white: 1 black")
    expect(page.get_by_label("Codes")).to_contain_text("the secret may hold others")
    expect(page.get_by_label("Codes")).not_to_contain_text("--")
    choose(page, "Game", "super")
    choose(page, "Wrong scores", "2")
    page.reload()
    expect(page.locator(".board-name")).to_have_text("MM(5,8) with 2 lies")
    expect(played(page)).to_have_count(1)


def test_a_tap_leaves_the_text_and_its_undo_alone(visit):
    page, text = settled(visit("solve", **PHONE)), "# from the club\n1122: 1 black\n"
    box = page.get_by_label("Or paste a board")
    box.press_sequentially(text)
    expect(headline(page)).to_have_text("256 codes fit")
    button(page.locator(".palette"), "5").tap()
    double_tap(page, page.locator(".branch", has_text="0A1B"), page.locator(".branch").first)
    expect(page.locator(".current .code")).to_have_text("5")
    expect(played(page)).to_have_count(2)
    expect(box).to_have_value(text)
    expect(page.get_by_label("Codes")).to_contain_text("Assuming symbols 123456")
    box.press("Control+z")
    expect(box).not_to_have_value(text)


def test_pasted_text_stays_text(visit):
    page = settled(visit("solve"))
    press(page, "One slip")
    expect(page.locator(".flagged")).to_have_text(re.compile("^31444.*Wrong truly 0A0B"))
    paste(page, "1122 1A0B\n1344 <img src=x>\n1234 0A0B")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("Line 2.*<img"))
    markup = cpmind.Board(cpmind.Game(pegs=2, symbols=["<u>", "<hr>"]))
    paste(page, format_board(markup.with_clue(["<u>", "<u>"], cpmind.Score(1, 0))))
    expect(played(page).locator(".code")).to_have_text(["<u><u>"])
    page.locator(".branch", has_text="2A0B").click()
    page.reload()
    expect(headline(page)).to_have_text("1 code fits")
    expect(page.locator("main :is(img, u, hr)")).to_have_count(0)


def test_a_phone_plays_in_its_own_colours_with_the_next_guess_in_view(visit):
    page = paste(visit("solve", **PHONE), "1122 1A0B\n" * 9)
    choose(page, "Pegs show", "colours")
    for colour in ("white", "orange"):
        button(page.locator(".colours"), colour).tap()
        settled(page)
    for colour in ("red", "white", "green", "green"):
        button(page.locator(".palette"), colour).tap()
    page.get_by_role("group", name="Exact").get_by_role("radio", name="0").tap()
    page.get_by_role("group", name="Misplaced").get_by_role("radio", name="1").tap()
    button(page, "Add row").tap()
    expect(headline(page)).to_have_text(fitting("1122 1A0B\n1644 0A1B"))
    expect(played(page).locator(".code")).to_have_text([*["RRBB"] * 9, "RWGG"])
    in_sight(played(settled(page)).last, page.locator(".row.current"), button(page, "Add row"))
    assert fits_the_screen(page)


def test_the_optimal_guess_is_offered_and_never_slipped_in(visit):
    page = visit("solve?lies=1&row=1122+1.0", optimal=True)
    expect(page.locator(".dock")).to_contain_text("At worst it takes 7 guesses")
    quick = page.locator(".current .code").text_content()
    expect(page.locator(".dock")).to_contain_text(re.compile("Better.*it takes 6 guesses"))
    expect(page.locator(".current .code")).to_have_text(quick)
    better = page.locator(".offer .code").text_content()
    press(page, "Use it")
    expect(page.locator(".current .code")).to_have_text(better)


LOCK = "682 1A0B\n614 0A1B\n206 0A2B\n738 0A0B\n780 0A1B"


def test_a_paste_starts_from_its_own_rules_and_clear_clears_them(visit):
    page = settled(visit("solve?game=super&lies=2&symbols=red,blue,green"))
    expect(headline(paste(page, LOCK))).to_have_text("1 code fits")
    press(page, "Keep them")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(button(page, "Save")).to_be_disabled()
    press(page, "Drop the rules above")
    choose(page, "Wrong scores", "1")
    expect(headline(paste(page, "1122 1A0B"))).to_have_text("1,296 codes fit")
    press(page, "Clear")
    expect(page.locator(".board-name")).to_have_text("MM(4,6) with no lies")


def test_a_refused_line_is_skipped_with_one_tap_and_the_wrong_row_stays_in_sight(visit):
    rows = "1122 4A0B\n" + "1344 0A1B\n1122 1A0B\n" * 8
    page = paste(visit("solve", **PHONE), f"{rows}Thanks for all the help!")
    in_sight(page.get_by_role("alert"))
    button(page, "Skip line 18").tap()
    expect(played(page)).to_have_count(17)
    in_sight(settled(page).locator(".flagged"), played(page).last, button(page, "Add row"))


def test_a_request_that_fails_or_hangs_says_so_in_sight(visit):
    page = settled(visit("solve?" + "row=1122+1.0&" * 12, impatient=True, **PHONE))
    page.clock.install()
    page.route("**/api/board", lambda route: None, times=1)
    with page.expect_request("**/api/board"):
        page.keyboard.type(" 01\n")
    page.clock.fast_forward(10_000)
    in_sight(page.get_by_role("alert"))
    button(page, "Stop waiting").tap()
    in_sight(button(page, "Try again"), page.get_by_role("alert"))
    press(page, "Try again")
    expect(played(settled(page))).to_have_count(13)


def test_tapped_rows_of_another_game_do_not_outlast_its_name(visit):
    page = settled(visit("solve?game=fibble&codes=CRANE%0ASLOTH%0AREACT"))
    page.route("**/api/board", lambda route: None, times=1)  # the row's analysis never comes
    with page.expect_request("**/api/board"):
        page.keyboard.type("crane\n")
    choose(page, "Game", "")
    expect(headline(page)).to_have_text("1,296 codes fit")
    press(page, "Bring them back")
    expect(played(settled(page)).locator(".code")).to_have_text("CRANE")


def test_a_game_can_be_chosen_while_the_paste_is_refused(visit):
    page = paste(settled(visit("solve")), "1122 1A0B\n1344 xyz")
    expect(page.get_by_role("alert")).to_be_visible()
    choose(page, "Game", "super")
    expect(page).to_have_url(re.compile("game=super"))
