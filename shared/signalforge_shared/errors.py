"""The errors whose message is written for the user, and shown without a traceback."""


class SignalForgeError(Exception):
    """Something failed. The message names the cause and, where there is one, the remedy."""

    exit_status = 1


class BadInputError(SignalForgeError):
    """A file, flag or setting that the user supplied is wrong."""

    exit_status = 2
