"""Each stage of the reader by itself."""

import pytest

from grammar import reader, unused
from grammar.cast.people import People
from grammar.cast.scope import Scopes
from grammar.deeds.grouping import Deeds
from grammar.deeds.pointed import Pointed
from grammar.dialogue import answers
from grammar.line import Line
from grammar.model.masking import Mark, masked
from grammar.orders import nearest
from grammar.parsing.framing import frame
from grammar.parsing.parts import parts_of
from grammar.parsing.tagging import tag
from grammar.talk import Talk
from rules.core.actions import Note


def line_of(text, scope):
    return Line(tag(text, scope), scope, {}, reader.read)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Lucy can't swim", "lucy can not swim"),
        ("Lcuy pucnhes Ines", "lucy punches ines"),
        ("Lucy takes two, two damage", "lucy takes 2 damage"),
        ("Ines, um, hides", "ines hides"),
        ("Ines grabs lucys arm", "ines grabs lucy 's arm"),
    ],
)
def test_words_are_mended(scope_after, text, words):
    assert [word.key for word in tag(text, scope_after()).words] == words.split()


def test_a_word_keeps_every_tag_that_it_could_have(scope_after):
    assert {"SKILL", "ANY"} <= tag("Ines can charm him", scope_after()).cells[2].keys()


@pytest.mark.parametrize(
    ("before", "text", "meant"),
    [
        ((), "the second deckhand", "Deckhand 2"),
        ((), "Calloway", "Ines Calloway"),
        (("Billingsley punches Lucy",), "she", "Ugly Lucy"),
        (("I am Ines",), "I", "Ines Calloway"),
    ],
)
def test_names_and_pronouns(scope_after, before, text, meant):
    scope = scope_after(*before)
    tagged = tag(text, scope)
    span = max(tagged.spans("NAME", "PRONOUN"), key=lambda one: one.end - one.start)
    assert [who.name for who in People(scope, tagged, {}, ()).all([span], "doer")] == [meant]


@pytest.mark.parametrize(
    ("text", "live"),
    [
        ("Ines climbs the mast and shoots Lucy", ["climbs", "shoots"]),
        ("Ines does not climb, she hides", ["hides"]),
        ("if Lucy moves, Ines shoots", []),
        ("Ines says that Lucy stabbed him", ["says"]),
    ],
)
def test_which_clauses_happen(scope_after, text, live):
    parts = parts_of(frame(tag(text, scope_after())))
    assert [part.verb.key for part in parts if part.live and part.verb] == live


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("Billingsley runs up and punches Lucy", ["melee.unarmed"]),
        ("Ines climbs the mast, then shoots Lucy", ["body.climb", "ranged"]),
    ],
)
def test_clauses_are_grouped_into_deeds(scope_after, text, meanings):
    line = line_of(text, scope_after())
    talk = Talk.of(line, line.frame)
    deeds = Deeds(line.frame, talk.people).among(talk.parts)
    assert [deed.sense.meaning for deed in deeds] == meanings


@pytest.mark.parametrize("text", ["roll 2d6", "new scene: The docks", "set roll less to on"])
def test_a_closed_sentence_never_reaches_the_judges(scope_after, text):
    assert reader.closed(line_of(text, scope_after())).actions


def test_an_open_sentence_does(scope_after):
    assert reader.closed(line_of("Ines hides", scope_after())) is None


def test_the_model_sees_no_names(scope_after):
    scope = scope_after()
    tokens = masked(tag("Ines jabs Ugly Lucy with the hatpin", scope), scope)[1:-1]
    assert [token.text for token in tokens] == ["mary", "jabs", "mary", "with", "the", "hatpin"]
    assert [tokens[at].mark for at in (0, 2, 5)] == [Mark.PC, Mark.NPC, Mark.HAND_WEAPON]


def test_a_deed_that_is_pointed_out_keeps_the_line_s_details(scope_after):
    line = line_of("Ines does her thing on Lucy with Light Fingers, +2", scope_after())
    talk, (ines, lucy) = Talk.of(line, line.frame), line.tagged.spans("NAME")
    [roll] = Pointed(talk, talk.parts, "steal", ines, lucy).reading().actions
    fields = roll.reading()
    assert [fields[name] for name in ("skill", "target", "merit", "modifier")] == [
        *("Deceit", "Ugly Lucy", "Light Fingers", 2)
    ]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Ines shoots Lucy, +2 and -1", []),
        ("Ines rolls Perception at 12", []),
        ("Ines stabs Lucy with Iron Fist", ["with Iron Fist"]),
        ("Ines climbs the mast, 2d6", ["2d6"]),
        ("Ines fires twice at Lucy", ["twice"]),
        ("new npc Finn with Melee 2 and 47 years", ["47 years"]),
    ],
)
def test_what_a_reading_has_no_use_for(scope_after, text, left):
    scope = scope_after()
    assert unused.in_line(tag(text, scope), reader.read(text, scope).actions) == left


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("the second one", "5"),
        ("no", None),
        ("never mind", None),
        ("no one moves", False),
        ("first blood", False),
        ("all is quiet", False),
        ("Ines hides", False),
    ],
)
def test_only_an_answer_answers(scope_after, text, answer):
    scope = scope_after()
    found = answers.answer(reader.read("Ines shoots the deckhand", scope).question, text, scope)
    assert (found.value if found else False) == answer


@pytest.mark.parametrize("label", nearest.sentences())
def test_the_nearest_sentence_works(demo, label):
    table = demo()
    table.say("roll initiative", "Billingsley punches Lucy")
    scope = Scopes(table.system).of(table.state)
    found = nearest.reading(line_of("erm, that thing", scope), label, None)
    assert found.actions or table.hear(found.refusal.split("“")[1].split("”")[0]).status == "done"
    assert not any(isinstance(action, Note) for action in found.actions)
