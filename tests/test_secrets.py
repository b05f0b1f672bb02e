import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.audience.view import Options
from assistant.exports import files
from tests.conftest import demo_at

# Each plants a word that is found nowhere else; then come lines that lean on it.
PLANTED = {
    "vexmoor": ["new thread: find vexmoor", "progress on vexmoor", "close the vexmoor thread"],
    "quorrin": ["new clock: quorrin wakes, 4", "tick quorrin", "tick the quorrin clock twice"],
    "Zabbath": [
        "Ines has flaw Zabbath Curse 2",
        "Ines rolls Charm with Zabbath Curse",
        "compel Ines on Zabbath Curse",
    ],
    "Ulmerak": [
        "Ines has merit Ulmerak Blood 2 for Melee",
        "Ines punches Lucy with Ulmerak Blood",
        "Ines punches Lucy",
    ],
    "ghennod": ["Ines has item ghennod ring", "Ines gives the ghennod ring to Billingsley"],
    "Oskváld": ["new npc Oskváld", "Oskvald punches Ines", "The oskvalds gather.", "Oskv waits."],
    "Nyxelle": ["Ines is also called Nyxelle", "Nyxelle rolls Deceit"],
    "grimsel": ["The grimsel is a fake.", "Ines rolls Perception"],
    "Dunmarrow": [
        "new place: Dunmarrow, a pit",
        "Lucy lives in Dunmarrow",
        "new scene: Dunmarrow",
        "where does Lucy live?",
    ],
    "skerrits": [
        "Ines has 30 skerrits",
        "Ines gives Billingsley 2 skerrits",
        "Ines spends a skerrit",
    ],
    "wyrmsick": ["Ines is wyrmsick for 9 rounds, -1, 1 damage a round", "Ines rolls Charm"],
    "Palimbra": ["new scene: Palimbra"],
}
MARKS = [["secret: {}"], ["{}  ( Secret )"], ["**secret:** {}"], ["{}", "that was secret"]]
PLAY = [
    *("Billingsley punches Lucy", "again", "no, with Brash Man of Action", "1", "Rain falls."),
    *("Lucy takes 2 damage", "roll initiative", "next", "new session", "random event", "what now?"),
    *("roll 2d6", "Ines gets an AP", "end of session"),
]


def seen(table, *, gm):
    forms = [*files.WRITERS, "sheets", "world"]
    return "".join(
        text for form in forms for text in files.pieces(table.path, form, Options(gm=gm))
    )


@given(st.data())
def test_a_planted_word_reaches_the_gm_and_never_the_players(data):
    with tempfile.TemporaryDirectory() as folder, demo_at(Path(folder, "a.db")) as table:
        later, replies = list(PLAY), []
        for word in data.draw(st.permutations(list(PLANTED))):
            planting, *leaning = PLANTED[word]
            reply = table.say(*(one.format(planting) for one in data.draw(st.sampled_from(MARKS))))
            assert reply.secret
            later += leaning
            replies += map(table.hear, data.draw(st.lists(st.sampled_from(later), max_size=3)))
        replies += map(table.hear, ["/status", "/sheet Ines", "/offers", "/recap", "/recap 1"])
        greeting = "\n".join(map(str, table.greeting())).partition("For the GM only")[0]
        public = [seen(table, gm=False), greeting]
        public += [reply.text for reply in replies if not reply.secret]
        assert not any(reply.secret for reply in replies[-2:])
        everything = seen(table, gm=True)
        for word in PLANTED:
            assert word in everything
            rows = (row for text in public for row in text.splitlines())
            assert [row for row in rows if word[:4].lower() in row.lower()] == []


@pytest.mark.parametrize(
    "line",
    [
        "The miller is a ghoul [SECRET].",
        "secert: the miller is a ghoul",
        "The miller is a ghoul - secret",
        "The miller (gm only) is a ghoul",
        "The miller is a ghoul. Secret.",
        "*secret* the miller is a ghoul",
        "The miller is a ghoul #secret",
    ],
)
def test_an_attempt_at_the_mark_errs_towards_secret_and_says_so(demo, line):
    reply = demo().say(line)
    assert reply.secret and "that was public" in reply.text


@pytest.mark.parametrize(
    "line", ["Secret doors line the hall.", "Lucy keeps a secret.", "The crate stays hidden."]
)
def test_the_word_alone_is_no_mark(demo, line):
    assert not demo().say(line).secret


def test_a_correction_inherits_secrecy(demo):
    table = demo()
    assert table.say("secret: the butler did it", "actually the maid did it").secret
    assert table.say('fix "maid" to "cook"').secret
    assert table.say("/undo").secret and not table.say("Rain falls.").secret


@pytest.mark.parametrize(
    ("made", "word", "shown"),
    [
        ("new thread: the well is poisoned", "poisoned", "reveal the well thread"),
        ("Ines has flaw Possessed 2", "Possessed", "Ines's Possessed flaw is no longer secret"),
        ("new npc Quillon", "Quillon", "reveal Quillon; Quillon bows."),
        ("new clock: eclipse, 4", "eclipse", "that was public"),
    ],
)
def test_a_record_can_be_revealed(demo, made, word, shown):
    table = demo()
    table.say(made, "that was secret")
    assert word not in seen(table, gm=False) and word in seen(table, gm=True)
    table.say(*shown.split("; "))
    assert word in seen(table, gm=False)
