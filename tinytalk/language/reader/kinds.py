"""What the reader tells apart. Each value is the tag that the training text uses."""

from enum import StrEnum


class ClauseKind(StrEnum):
    NOTHING = "N"
    FACT = "F"
    CHANGE = "C"
    PLAN = "P"
    WISH = "W"
    """A standing wish about replies."""
    SAVE = "S"
    """The words that ask for a save, without what is to be saved."""
    FORGET = "X"
    CORRECTION = "R"
    AGENDA = "A"
    """A question about one's own calendar. It has a class so that it is not taken for a plan."""


TELLING = (ClauseKind.FACT, ClauseKind.CHANGE, ClauseKind.PLAN, ClauseKind.WISH)


class Effect(StrEnum):
    """What a later statement does to an earlier one."""

    BOTH_TRUE = "B"
    OUTDATES = "O"
    SAME = "S"
    UNRELATED = "U"


class NameSort(StrEnum):
    PERSON = "person"
    PLACE = "place"
    BRAND = "brand"
    OTHER = "other"
