"""In a real browser: no game is lost, each action happens once, and nothing false is said."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import cpmind
from cpmind.play.record import Record
from cpmind.play.session import Role, Session, Setup
from tests.play.test_stats import alter
from tests.web.browsing import (
    PHONE,
    answer_truly,
    button,
    double_tap,
    enter,
    in_sight,
    played,
    press,
    settled,
)

pytestmark = pytest.mark.usefixtures("known_secret")


@contextmanager
def server_to_kill(record, port=0):
    command = [sys.executable, "-m", "cpmind", "serve", "--port", str(port), "--record", record]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127.0.0.1:(\d+)/", server.stdout.readline())
        finally:
            server.kill()


def drop_one_reply(page, path):
    def drop(route):
        route.fetch()
        route.abort()

    page.route(path, drop, times=1)


def game_route(page):
    return re.sub(r"#\w+\?game=", "api/games/", page.url)


def without_lies(page):
    settled(page).locator(".side").get_by_role("radio", name="0").check()
    expect(page.locator(".board-name")).to_have_text("MM(4,6) with no lies")


def test_a_game_outlives_a_server_that_is_killed(visit, tmp_path):
    record = tmp_path / "games.db"
    with server_to_kill(record) as served:
        page = visit("break", served[0])
        enter(page, "1122", 1)
    row, link = played(page).text_content(), page.url
    page.keyboard.type("1344\n")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    with server_to_kill(record, served[1]):
        press(page, "Try again")
        expect(played(page)).to_have_count(2)
        page.reload()
        expect(played(page)).to_have_text([row, re.compile("^21344")])
    assert page.url == link
    assert [game.guesses for game in Record(record).unfinished()] == [2]


@pytest.mark.parametrize(("section", "keys"), [("break", "1122"), ("keep", "10")])
def test_a_game_that_the_server_has_no_record_of_comes_back_by_its_rows(visit, section, keys):
    page = visit(section)
    enter(page, keys, 1)
    row = played(page).text_content()
    for go_on in (page.reload, lambda: None):
        page.request.delete(game_route(page))
        go_on()
        enter(page, keys, played(settled(page)).count() + 1)
    expect(played(page)).to_have_count(3)
    expect(played(page).first).to_have_text(row)


def test_a_failed_reload_keeps_the_game_and_a_new_tab_finds_it(visit):
    page = visit("break")
    enter(page, "1122", 1)
    page.route("**/api/games/*", lambda route: route.abort(), times=1)
    page.reload()
    press(page, "Try again")
    expect(page.get_by_role("alert")).to_have_count(0)
    enter(page, "1344", 2)
    tab = page.context.new_page()
    tab.goto(page.url.partition("#")[0])
    expect(played(tab).locator(".code")).to_have_text(["1122", "1344"])


@pytest.mark.parametrize(("section", "part"), [("bounds", "table"), ("explore", ".chips button")])
def test_bounds_and_explore_offer_to_try_again(visit, section, part):
    page = settled(visit("break"))
    page.route("**/api/**", lambda route: route.abort())
    page.get_by_role("link", name=section.title()).click()
    expect(page.get_by_role("alert")).to_be_visible()
    page.unroute("**/api/**")
    press(page, "Try again")
    expect(page.locator(f"#{section} {part}").first).to_be_visible()


def test_a_challenge_sets_a_game_aside_with_its_own_code(visit):
    page = settled(visit("keep"))
    page.get_by_label("Your code").fill("3639")
    expect(page.get_by_role("alert")).to_contain_text("“9” is not one of the digits 1 to 6")
    page.get_by_label("Your code").fill("3632")
    page.keyboard.press("Enter")
    enter(page, "00", 1)
    page.get_by_role("button", name="Mastermind, 2 lies").click()
    expect(played(page)).to_have_count(0)
    expect(page.get_by_label("Your code")).to_have_value("")
    press(page, "Go back to it")
    expect(played(page)).to_contain_text("Lie")
    expect(page.locator(".board-name")).to_have_text("MM(4,6) with 1 lie")


def test_giving_up_asks_first(visit):
    page = visit("break", **PHONE)
    enter(page, "1122", 1)
    button(page, "Give up").tap()
    press(page, "Keep playing")
    expect(page.locator(".board-head .code")).to_have_text("????")
    press(page, "Give up")
    press(page, "Show the code")
    expect(page.locator(".board-head .code")).to_have_text("3632")


def test_a_double_tap_on_the_winning_guess_keeps_the_result(visit):
    page = visit("break", **PHONE)
    without_lies(page)
    page.keyboard.type("3632")
    double_tap(page, button(page, "Guess"), button(page, "Play again"))
    expect(page.locator(".verdict")).to_contain_text("You broke the code in 1 guess")


def test_a_double_tap_on_truth_scores_one_guess(visit):
    page = settled(visit("keep", **PHONE))
    page.get_by_label("Your code").fill("3632")
    double_tap(page, page.get_by_role("button", name="Truth"))
    expect(played(page)).to_have_count(1)


def test_a_guess_whose_reply_is_lost_is_played_once(visit):
    page = settled(visit("break"))
    drop_one_reply(page, "**/guess")
    page.keyboard.type("1122\n")
    expect(page.get_by_role("alert")).to_be_visible()
    enter(page, "", 1)
    page.reload()
    expect(played(settled(page))).to_have_count(1)


def test_a_stale_tab_overwrites_no_score(visit):
    page = settled(visit("keep"))
    stale = page.context.new_page()
    stale.goto(page.url)
    settled(stale)
    enter(page, "10", 1)
    enter(stale, "02", 1)
    expect(stale.get_by_role("alert")).to_contain_text("had already moved on")
    expect(played(stale).locator(".tally")).to_have_text("1A0B")


def test_keys_work_after_a_hint_a_list_and_the_theme_button(visit):
    page = settled(visit("break"))
    page.get_by_label("Codemaker").focus()
    page.get_by_label("Codemaker").select_option("honest")
    enter(page, "1122", 1)
    page.keyboard.type("1344")
    button(page, "Dark theme").click()
    enter(page, "", 2)
    page.keyboard.press("h")
    expect(page.locator(".notice .code")).to_be_visible()
    enter(page, "5555", 3)
    expect(played(page).locator(".code")).to_have_text(["1122", "1344", "5555"])


def test_a_finished_game_is_disputed_only_on_purpose(visit):
    page = settled(visit("keep"))
    page.get_by_label("Your code").fill("1234")
    without_lies(page)
    expect(page.get_by_label("Your code")).to_have_value("1234")
    page.get_by_label("Your code").fill("")
    page.keyboard.press("Enter")
    answer_truly(settled(page), "1234")
    page.get_by_label("Your code for the next game").fill("3632")
    expect(page.locator(".verdict")).to_contain_text("Your code is 1234")
    assert not settled(page).request.get(game_route(page)).json()["disputed"]
    press(page, "That is not my code")
    expect(page.locator(".verdict")).to_have_text("I did not find your code, 3632.")
    expect(page.locator(".board-head .code")).to_have_text("????")
    assert settled(page).request.get(game_route(page)).json()["disputed"]
    press(page, "It is my code after all")
    page.get_by_label("Your code for the next game").fill("5555")
    press(page, "Play again")
    expect(page.get_by_label("Your code", exact=True)).to_have_value("5555")


def test_the_record_lists_the_games_and_another_browser_knows_their_kind(visit, recorded):
    served, record = recorded
    for guess in ("1111", "2222"):
        session = Session(
            Setup(role=Role.BREAK, game=cpmind.Game(lies=2), codemaker="adaptive", limit=9)
        )
        session.guess(guess)
        record.save(session)
    page = visit("break", served)
    games = page.locator("#break .aside li")
    expect(games).to_have_text([re.compile(f"2 lies.*{it}.*Adapts") for it in ("2222", "1111")])
    button(games.last, "Remove").press("Enter")
    press(page, "Remove it")
    expect(games).to_have_count(1)
    press(page, "Go on")
    expect(played(page).locator(".code")).to_have_text("2222")
    session.resign()  # in the terminal
    record.save(session)
    settled(page).keyboard.press("h")
    expect(page.get_by_role("alert")).to_contain_text("had already moved on")
    expect(page.locator(".board-head .code")).to_have_text("".join(session.match.secret))
    press(page, "Play again")
    enter(page, "3333", 1)
    assert [(it.game.lies, it.opponent, it.games) for it in record.tallies()] == [
        (2, "adaptive", 2)
    ]


def test_a_move_that_is_not_recorded_says_so_and_outlives_the_server(visit, recorded):
    served, record = recorded
    page = visit("keep", served)
    enter(page, "10", 1)
    alter(record, "CREATE TRIGGER no BEFORE INSERT ON games BEGIN SELECT RAISE(ABORT, 'full'); END")
    enter(page, "01", 2)
    expect(page.get_by_role("alert")).to_contain_text("cannot be written")
    page.request.delete(game_route(page))
    alter(record, "DROP TRIGGER no")
    page.reload()
    expect(played(page)).to_have_count(2)
    press(page, "Give up")
    press(page, "End the game")
    expect(page.locator(".verdict")).to_have_text("You gave up after 2 guesses.")
    assert [(it.games, it.unfinished) for it in record.tallies()] == [(1, 0)]


def test_a_dropdown_keeps_its_letters_and_a_held_key_undoes_one_row(visit):
    page = visit("keep")
    for rows in (1, 2, 3):
        enter(page, "10", rows)
    page.get_by_label("rule").press_sequentially("Squ")
    expect(page.get_by_label("rule")).to_have_value("squares")
    page.get_by_label("rule").blur()
    for _ in range(3):
        page.keyboard.down("u")
    page.keyboard.up("u")
    expect(played(page)).to_have_count(2)
    assert len(settled(page).request.get(game_route(page)).json()["rows"]) == 2
    page.get_by_role("radio", name="5 pegs of 8").check()
    page.get_by_label("rule").select_option("certified")
    expect(page.get_by_role("status")).to_contain_text("No certificate")


def test_the_row_that_is_mended_stays_in_sight_on_a_long_board(visit):
    page = visit("keep", viewport={"width": 360, "height": 420})
    for rows in range(1, 6):
        enter(page, "10", rows)
    press(page, "Mend row 1")
    in_sight(played(page).first, page.locator("#keep .entry .primary"))


def test_undoing_a_mend_that_the_server_has_lost_drops_no_row(visit):
    page = visit("keep")
    enter(page, "10", 1)
    press(page, "Mend row 1")
    enter(page, "00", 1)
    expect(button(page, "Undo mend")).to_be_visible()
    page.request.delete(game_route(page))
    press(page, "Undo mend")
    expect(page.get_by_role("alert")).to_contain_text("the earlier score of row 1")
    expect(played(page)).to_have_count(1)


def test_a_mend_says_why_the_bound_is_gone_and_undo_brings_it_back(visit):
    page = visit("keep")
    enter(page, "10", 1)
    enter(page, "01", 2)
    press(page, "Mend row 1")
    enter(page, "00", 2)
    expect(page.locator(".notice")).to_contain_text("My bound of 7 no longer holds")
    press(page, "Undo mend")
    expect(page.get_by_label("Status")).to_contain_text("7always suffice")
    expect(played(page).locator(".tally")).to_have_text(["1A0B", "0A1B"])
    press(page, "Mend row 1")
    enter(page, "00", 2)
    enter(page, "01", 3)
    expect(page.locator(".notice")).to_contain_text(re.compile(r"another guess in row 2\.$"))


def test_a_hidden_win_is_the_reason_given_and_the_ending_travels(visit):
    page = settled(visit("keep"))
    page.get_by_label("The game ends when").select_option("hit")
    page.get_by_role("radio", name="Other").check()
    page.locator("#keep [name=pegs]").select_option("1")
    page.get_by_label("Colours").select_option("2")
    expect(page.locator(".board-name")).to_have_text("MM(1,2) with 1 lie")
    page.get_by_label("Your code").fill(settled(page).locator(".asked .code").text_content())
    page.keyboard.type("\n00\n")
    expect(page.get_by_role("alert")).to_contain_text("never hidden")
    page.get_by_label("Your code").fill("")
    enter(page, "\n00", 1)
    enter(page, "00", 2)
    expect(page.locator(".notice")).to_contain_text("a win is never hidden")
    with page.expect_download() as saved:
        press(page, "Save")
    assert cpmind.read_board(saved.value.path()).ending == "hit"
    press(page, "Analyse")
    expect(page.get_by_label("Codes")).to_contain_text("a win is never hidden")
