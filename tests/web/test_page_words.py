"""Wordle and Fibble in a real browser."""

import re
from itertools import islice, product
from urllib.parse import quote

from playwright.sync_api import expect

from tests.play.test_words import WORDS, keeps_to, marks
from tests.web.browsing import (
    PHONE,
    button,
    choose,
    fits_the_screen,
    headline,
    in_sight,
    paste,
    played,
    press,
    settled,
)

LIST = "codes=" + quote("\n".join(WORDS))
KINDS = {"absent": "-", "elsewhere": "Y", "in-place": "G"}


def offered(page):
    return settled(page).locator(".current .code").text_content()


def colours(row):
    tiles = row.locator(".tile").evaluate_all("tiles => tiles.map(it => it.classList[2])")
    return "".join(map(KINDS.get, tiles))


def colour(page, shown):
    for place, mark in enumerate(shown):
        for _ in range("-YG".index(mark)):
            page.locator(".current .slot").nth(place).tap()


def test_a_phone_follows_the_suggestions_in_fibble_up_to_the_all_green_row(visit):
    page, false, guess = settled(visit(f"solve?game=fibble&{LIST}", **PHONE)), [], None
    while guess != "GRACE":
        shown, rows = list(marks("GRACE", guess := offered(page))), len(false)
        if guess != "GRACE":
            false.append((rows % 5, shown[rows % 5]))
            shown[rows % 5] = "Y-"[shown[rows % 5] == "Y"]
        colour(page, shown)
        press(page, "Add row")
        expect(played(page)).to_have_count(rows + 1)
        in_sight(played(settled(page)).last, page.locator(".dock .notice").first)
        assert rows or re.fullmatch(r"\d\d?%", page.locator(".truth").first.text_content())
    for _ in range(2):  # the second time, after the winning row was saved as it was
        expect(page.locator(".dock")).to_contain_text("the code is GRACE")
        expect(page.locator("#solve")).not_to_contain_text(re.compile("wrong row|Wrong(?! scores)"))
        press(page, f"Edit row {rows + 1}")
        press(page, f"Save row {rows + 1}")
    assert rows < 9 and colours(played(settled(page)).last) == "GGGGG" and fits_the_screen(page)
    for row, (place, true) in enumerate(false):
        tag = played(page).nth(row).locator(".slot").nth(place).locator(".truth")
        assert (tag.text_content(), KINDS[tag.get_attribute("class").split()[1]]) == ("false", true)
    press(page, "Review")
    expect(page.locator(".review td:first-child").last).to_have_text("GRACE")
    press(page, "Close")
    choose(page, "Game", "wordle")
    expect(page.locator(".board-name")).to_contain_text("Wordle")
    expect(page.locator("#solve .board")).not_to_have_attribute("inert", "")


def test_five_greens_that_did_not_win_go_on(visit):
    page = visit(f"solve?game=fibble&{LIST}&row=GRAPE+GGGGG")
    press(page, "It did not win")
    page.reload()
    expect(headline(page)).to_have_text("4 codes fit")
    button(page, "G, in-place").click()
    assert colours(played(settled(page))) == "-GGGG"


def test_colours_stay_with_their_word(visit):
    page = settled(visit(f"solve?game=wordle&{LIST}&row=SLATE+--G-G", **PHONE))
    page.keyboard.type("brave12")
    press(page, "Edit row 1")
    press(page, "Cancel")
    assert (offered(page), colours(page.locator(".current"))) == ("BRAVE", "YY---")
    for _ in "BRAVE":
        page.keyboard.press("Backspace")
    page.keyboard.type("grape")
    assert (offered(page), colours(page.locator(".current"))) == ("GRAPE", "-----")
    choose(page, "Game", "mastermind")
    expect(page.get_by_role("status")).to_contain_text("the board is empty")
    press(page, "Bring them back")
    expect(played(page)).to_have_count(1)


def test_hard_mode_and_another_word(visit):
    page, rows = visit(f"solve?game=wordle&{LIST}&row=POUND+-GGGG"), [("POUND", "-GGGG")]
    assert not keeps_to(offered(page), rows)
    choose(page, "Hard mode", "yes")
    assert keeps_to(first := offered(page), rows)
    press(page, "Another word")
    expect(headline(page)).to_have_text("6 codes fit")
    assert offered(page) != first and keeps_to(offered(page), rows)


def test_lists_of_fibble_s_size_are_loaded_from_files_and_widened(visit):
    def load(label, name, data):
        file = {"name": name, "mimeType": "text/plain", "buffer": data}
        page.get_by_label(label).set_input_files(file)
        expect(page.locator(".files-in")).to_contain_text(name)

    page = visit("solve?game=wordle&words=own&row=POUND+-GGGG&row=LIGHT+-----&row=BRICK+-----")
    others = map("".join, islice(product("AEGIKLPTZ", repeat=5), 13_000))
    load("Your list of secrets", "counts.csv", "word,n\r\npound,7\r\nlight,3\r\n".encode("utf-16"))
    expect(page.locator(".dock .warning")).to_contain_text("may be missing")
    expect(page.locator(".row.false, .truth")).to_have_count(0)
    load("further guesses", "more.txt", "\n".join([*others, "MOUND"]).encode())
    page.reload()
    expect(page.get_by_label("Codes").locator(".codes")).to_have_text("MOUND")
    expect(page.locator(".flagged")).to_have_count(0)


def test_a_paste_that_is_titled_fibble_gets_the_dictionary(visit):
    page = paste(visit("solve"), "Fibble\nSLATE --G-Y\nCRONY -G-Y-\nGUIDE G--YG")
    expect(page.get_by_label("Codes").locator(".codes")).to_contain_text("DRAPE")
