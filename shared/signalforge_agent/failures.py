"""Why a model gave no usable answer, sorted by what the caller can do about it."""


class ModelError(Exception):
    """The message is a clause for the user, such as "its key was not accepted"."""


class UnavailableError(ModelError):
    """Go on to the next model."""


class WrongAddressError(UnavailableError):
    """Nothing at its address answers in its provider's protocol."""


class TooLargeError(ModelError):
    """The question or the answer did not fit. Ask about less."""


class DeclinedError(ModelError):
    """It refused or failed, perhaps because of something in this question."""


class RefusedError(Exception):
    """A tool was called wrongly. The message tells the model what to fix."""
