import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.conftest import demo_at
from tests.screen.conftest import Phone
from tests.test_secrets import MARKS, PLANTED, PLAY, seen

FISHING = [
    *("I attack", "I punch him", "I punch them all", "I dodge", "again", "1", "a", "show me"),
    *("show everyone", "show Billingsley", "who is here?", "what threads are open?", "roll on x"),
    *("I roll Charm", "odds of me punching Lucy?", "what is a flaw?", "I spend an AP", "next"),
    *("scratch that", "tick the clock", "I give it to Billingsley", "where are we?"),
]


def probing(word):
    """What a player who had half guessed it might type."""
    return [f"I {deed} {part}" for deed in ("punch", "wave to") for part in (word[:3], word)]


@settings(max_examples=max(4, settings().max_examples // 5))
@given(st.data())
def test_no_byte_from_the_server_has_a_planted_word(unhurried, data):
    with tempfile.TemporaryDirectory() as folder, demo_at(Path(folder, "a.db")) as table:
        phone, later = Phone(table.say("/screen").url).sit(table, "Ines"), list(PLAY)
        with phone.watching() as events:
            for word in data.draw(st.permutations(list(PLANTED))):
                planting, *leaning = PLANTED[word]
                marks = data.draw(st.sampled_from(MARKS))
                # Until "that was secret", a line is public; so that is typed behind a pause.
                pause = ["/screen pause"] * len(marks[1:])
                table.say(*pause, *(one.format(planting) for one in marks), "/screen resume")
                later += leaning
                for line in data.draw(st.lists(st.sampled_from(later), max_size=3)):
                    table.hear(line)
                typed = [*FISHING, *probing(word)[1::2]]
                for line in data.draw(st.lists(st.sampled_from(typed), min_size=1, max_size=3)):
                    phone.preview(line)
                    phone.say(line)
                    table.hear(data.draw(st.sampled_from(["/accept", "/drop"])))
                for line in probing(word):
                    phone.preview(line)
                phone.page()
            table.say("# The lamps go out.")
            assert any("The lamps go out." in parts.get("story", "") for parts in events)
        phone.client.close()
        everything = seen(table, gm=True)
        for word in PLANTED:
            assert word in everything
            rows = (row for text in phone.received for row in text.splitlines())
            assert [row for row in rows if word[:5].lower() in row.lower()] == []
