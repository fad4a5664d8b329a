"""What a player does on the page."""

import re

from playwright.sync_api import expect

import cpmind

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def settled(page):
    expect(
        page.locator("main > section:visible :is(.row, table, .problem):visible").first
    ).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page


def played(page):
    return page.locator("main > section:visible .played")


def enter(page, keys, rows):
    settled(page).keyboard.type(f"{keys}\n")
    expect(played(page)).to_have_count(rows)


def answer_truly(page, secret):
    while page.locator("#keep .asked").count():
        exact, misplaced = cpmind.score(secret, page.locator("#keep .asked .code").text_content())
        enter(page, f"{exact}{misplaced}", played(page).count() + 1)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    """Press a button by key, so that two presses in one place are no double tap."""
    button(settled(page), name).press("Enter")


def double_tap(page, control, then=None):
    """Tap twice in one place, as the worst of luck would have it.

    The second tap carries the time of a quick finger, but waits until the page has changed and
    `then`, by default the same control, has come under it.
    """
    control.evaluate("it => it.scrollIntoView({block: 'center'})")
    point, session = centre(control), page.context.new_cdp_session(page)
    start = page.evaluate("Date.now()") / 1000
    for delay in (0, 0.25):
        if delay:
            offset = centre(then or control)["y"] - point["y"]
            page.evaluate("offset => scrollBy(0, offset)", offset)
            assert abs(centre(then or control)["y"] - point["y"]) < 2
        for kind, points, held in (("touchStart", [point], 0), ("touchEnd", [], 0.04)):
            touch = {"type": kind, "touchPoints": points, "timestamp": start + delay + held}
            session.send("Input.dispatchTouchEvent", touch)
        page.wait_for_timeout(200)
        settled(page)


def in_sight(*parts):
    for part in parts:
        expect(part).to_be_in_viewport(ratio=0.9)


def paste(page, text):
    page.get_by_label("Or paste a board").fill(text)
    return settled(page)


def choose(page, label, value):
    page.locator(".rules").get_by_label(re.compile(f"^{label}")).first.select_option(value)
    settled(page)


def headline(page):
    return page.get_by_label("Codes").locator(".verdict")


def centre(control):
    box = control.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
