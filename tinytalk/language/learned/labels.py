"""What the encoder says of each token, and of two statements. The values are the tags of the training text."""

from enum import StrEnum


class Kind(StrEnum):
    FACT = "F"
    CHANGE = "C"
    PLAN = "P"
    WISH = "W"
    """A standing wish about replies."""
    DECISION = "D"
    NOTHING = "N"
    QUOTED = "Q"
    """Pasted, quoted, or in someone else's voice."""
    FICTION = "I"
    OPENS_A_SCENE = "G"
    """It starts a role-play, or says that someone else is typing."""
    ENDS_A_SCENE = "E"
    SAVE = "S"
    FORGET = "X"
    CORRECTION = "R"
    OFF_THE_RECORD = "O"
    AGENDA = "A"
    EARLIER_TALK = "H"
    OWN_LIFE = "L"
    """A question for a fact of the person's own life."""
    DONE = "T"


TELLING = (Kind.FACT, Kind.CHANGE, Kind.PLAN, Kind.WISH, Kind.DECISION)
"""The kinds that are worth keeping."""
NOT_THEIR_OWN = (Kind.QUOTED, Kind.FICTION, Kind.OPENS_A_SCENE)


class About(StrEnum):
    ME = "@"
    PERSON = "@p"
    PET = "@a"
    PROJECT = "@j"
    TRIP = "@t"


class Slot(StrEnum):
    NONE = "none"
    NAME = "name"
    PRONOUNS = "pronouns"
    HOME = "home"
    JOB = "job"
    EMPLOYER = "employer"
    AGE = "age"
    HOUSEHOLD = "household"
    DIET = "diet"
    ALLERGY = "allergy"
    MEDICINE = "medicine"


class Mark(StrEnum):
    """Each holds or not, whatever the others do."""

    BEGINS = "["
    """A stretch begins at this token."""
    NOT_NOW = "~"
    """Past, future, temporary, conditional, wished or hearsay."""
    DELICATE = "!"
    SECRET = "$"
    LEANS = "<"
    """It does not say whom or what it is about."""
    VALUE = "⟦"
    SUBJECT = "‹"
    UNWANTED = "⟪"
    """A thing that is never to be suggested."""
    EVERY_REPLY = "*"
    """A wish about how replies are written, whatever their subject."""
    A_LIMIT = "^"
    """A circumstance that rules things out without naming them."""


class Effect(StrEnum):
    """What a later statement does to an earlier one."""

    OUTDATES = "O"
    SAME = "S"
    BOTH_TRUE = "B"
    UNRELATED = "U"


HEADS: tuple[type[StrEnum], ...] = (Kind, About, Slot, Mark, Effect)
"""In the order of the encoder's output columns."""
