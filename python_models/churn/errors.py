"""The one exception that users see as a message rather than a traceback."""


class ChurnError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""
