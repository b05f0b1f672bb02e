"""A GM and two players, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import Seat

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="These need Chromium: apt install chromium")
expect.set_options(timeout=20_000)


@pytest.fixture
def visit():
    with sync_playwright() as playwright:
        browser, errors = playwright.chromium.launch(executable_path=CHROMIUM), []

        def open_page(url, width=360, **options):
            size = {"width": width, "height": 740}
            page = browser.new_context(viewport=size, **options).new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda said: errors.extend([said.text] * ("Policy" in said.text)))
            page.goto(url)
            return page

        yield open_page
        browser.close()
        assert not errors


def seated(page, table, name):
    page.get_by_text("Play a character").click()
    page.get_by_role("button", name=name).click()
    expect(page.locator("#seat")).to_contain_text("Waiting for the GM")
    table.say("/accept")
    return page


def send(page, line):
    box = page.get_by_label("What do you do?")
    box.fill(line)
    box.press("Enter")
    expect(box).to_have_value("")


def test_an_evening_with_undo_and_secrets(demo, visit):
    table = demo()
    url = table.say("/screen").url
    television = visit(url, 1600)
    ines, bill = (seated(visit(url), table, name) for name in ("Ines", "Billingsley"))
    story = television.get_by_role("log")

    ines.get_by_label("What do you do?").fill("I punch Lucy")
    expect(ines.locator("#preview")).to_contain_text("Ines Calloway attacks Ugly Lucy")
    bill.get_by_label("What do you do?").fill("I am half way thr")
    send(ines, "I punch Lucy")
    expect(story.locator(".deed .die").first).to_be_visible()
    expect(bill.get_by_role("log")).to_contain_text("I punch Lucy")
    expect(bill.get_by_label("What do you do?")).to_have_value("I am half way thr")
    table.say("/undo")
    expect(story).not_to_contain_text("I punch Lucy")

    table.say("/dice d20=12 skill=5 against=5", "Billingsley punches Lucy")
    bill.get_by_role("button", name="buy it off").click()
    expect(story).to_contain_text("AP 3 → 2")
    expect(ines.locator("#offers button")).to_have_count(0)

    send(ines, "I take 4 damage")
    expect(ines.locator("#answer")).to_contain_text("Sent to the GM")
    table.say("/accept")
    expect(television.locator("#party")).to_contain_text("7/11")

    table.say("Lucy is the <b>duchess</b>.")
    expect(story).to_contain_text("Lucy is the <b>duchess</b>.")
    table.say("that was secret")
    for page in (television, ines, bill):
        expect(page.locator("body")).not_to_contain_text("duchess")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert "duchess" in table.say("/log").text


def test_a_phone_catches_up_and_plays_a_repeated_line_once(demo, visit):
    table = demo()
    phone = seated(visit(table.say("/screen").url), table, "Ines")
    expect(phone.get_by_label("What do you do?")).to_be_visible()
    table.say("Lucy whistles.")
    expect(phone.get_by_role("log")).to_contain_text("whistles")
    table.close()
    expect(phone.locator("#link")).to_contain_text("cannot be reached")
    with Seat(table.path) as again:
        again.say("/undo", "A horn sounds.", "/screen")
        expect(phone.get_by_role("log")).to_contain_text("A horn sounds.")
        expect(phone.get_by_role("log")).not_to_contain_text("whistles")

        # The first sending arrives, but its answer is lost.
        phone.route("**/say", lambda route: (route.fetch(), route.abort()), times=1)
        send(phone, "I punch Lucy")
        assert len(again.state.talk.deeds) == 1

        again.say("/screen key")
        expect(phone.locator("#link")).to_contain_text("Ask the GM")


def test_a_player_can_play_without_scripts(demo, visit):
    table = demo()
    page = seated(visit(table.say("/screen").url, java_script_enabled=False), table, "Ines")
    page.reload()
    send(page, "I punch Lucy")
    expect(page.get_by_role("log")).to_contain_text("Ines Calloway attacks Ugly Lucy")
