"""Why a line cannot be carried out, and the limits on what it may ask for."""

MOST_DICE = 1000
MOST_SIDES = 1_000_000
MOST_NUMBER = 1_000_000
MOST_RATING = 50
MOST_AT_ONCE = 50
LONGEST_NAME = 80


class Refusal(Exception):
    """The line changes nothing; the message says why and what to do."""


def forbid(reason: str, *, anyway: bool) -> None:
    """Refuse on grounds of the rules, unless the GM has overruled them."""
    if not anyway:
        raise Refusal(f"{reason} Add “anyway” to overrule that.")
