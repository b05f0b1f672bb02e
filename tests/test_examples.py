"""What `help`, the demos and the manual tell people to type must work."""

import re
from pathlib import Path

import pytest

from assistant.audience.view import Options
from assistant.exports import files
from grammar.games import catalogue
from rules import systems
from rules.solo.decks import examples

ROOT = Path(__file__).parent.parent
GAMES = [*systems.names(), *catalogue.shipped()]
GROUPS = [
    pytest.param(name, lines, id=f"{name}-{subject}")
    for name in GAMES
    for subject, lines in {
        **examples(),
        **catalogue.find(name).examples,
        "demo": catalogue.find(name).demo.suggestions,
    }.items()
]
PAGES = [
    pytest.param(
        game or (page.stem if page.stem in GAMES else "qd"), block, id=f"{page.stem}-{number}"
    )
    for page in sorted(ROOT.glob("docs/*.md"))
    for number, (game, block) in enumerate(
        re.findall(r"```talk ?(\w*)\n(.*?)```", page.read_text("utf-8"), re.S)
    )
]
NARRATION = ("secret: the", "ooc:", "#", "Teh ", "Lucy:")


def play(table, lines):
    for line in lines:
        reply = table.hear(line)
        assert reply.status == ("noted" if line.startswith(NARRATION) else "done"), (
            f"{line}: {reply.text}"
        )


@pytest.mark.parametrize(("system", "lines"), GROUPS)
def test_help_examples(demo, system, lines):
    play(demo(system), lines)


@pytest.mark.parametrize(("system", "block"), PAGES)
def test_manual_examples(demo, system, block):
    play(demo(system), block.splitlines())


def test_the_readme_shows_a_real_exchange(demo):
    line, *reply = re.search(r"```\n> (.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[
        1
    ].splitlines()
    assert demo().say(line).text.splitlines() == [row.strip() for row in reply]


@pytest.mark.parametrize("system", GAMES)
def test_every_rules_topic_is_found_by_its_title(demo, system):
    table = demo(system)
    titles = {topic.title for topic in table.system.topics(table.state)}
    lost = {
        title for title in titles if title.lower() not in table.hear(f"/rule {title}").text.lower()
    }
    assert lost == set()


def test_the_sample_transcript_is_a_real_export(demo):
    table = demo(seed=4)
    table.say(*(ROOT / "tests/sample.txt").read_text("utf-8").splitlines())
    exported = "".join(files.pieces(table.path, "md", Options()))
    sample = (ROOT / "docs/sample.md").read_text("utf-8")
    assert exported.partition("### Scene 1")[2] == sample.partition("### Scene 1")[2] != ""
