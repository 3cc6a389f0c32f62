"""The one error that a person is meant to read."""


class TinyTalkError(Exception):
    """Something went wrong for a known reason. The message gives the cause and the next step."""
