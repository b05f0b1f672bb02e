"""What a step leaves in mind for the lines after it."""

from dataclasses import replace

from rules.core.actions import Adjust, Attempt, BareDice, Note, Scene, Turn
from rules.core.phrasings import Learn
from rules.core.play import Step
from rules.core.secrets import Hide
from rules.core.state import Deed, Talk

KEPT_IN_MIND = 8


def kept_in_mind(talk: Talk, step: Step) -> Talk:
    action = step.action
    if isinstance(action, Scene) and action.what in ("start", "session"):
        talk = Talk()
    mentioned = tuple(dict.fromkeys([*step.mentions(), *talk.mentioned]))[:KEPT_IN_MIND]
    talk = replace(talk, mentioned=mentioned)
    if not step.position and not isinstance(action, Note):
        talk = replace(talk, counted=step.id if action and action.tag == "count" else "")
    if isinstance(action, BareDice):
        earlier = talk.bare_dice if step.position else ()
        return replace(talk, bare_dice=(*earlier, action), just_done=False)
    if isinstance(action, Attempt | Adjust):
        deeds = (Deed(step.id, action), *talk.deeds)[:KEPT_IN_MIND]
        return replace(talk, bare_dice=(), deeds=deeds, just_done=True)
    return (
        talk if isinstance(action, Note | Turn | Hide | Learn) else replace(talk, just_done=False)
    )
