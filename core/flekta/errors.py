"""The one exception that means bad input rather than a fault in flekta, and its wording."""

from collections.abc import Collection
from itertools import islice

_LONGEST_NAME = 40  # In characters. A whole text may stand where a name was expected.


class FlektaError(ValueError):
    """Bad input. The message says what was asked for, what exists and what to do next.

    The command line prints the message alone and exits with status 2.

    Examples
    --------
    >>> try:
    ...     flekta.load("cs", backend="tagger")
    ... except flekta.FlektaError as error:
    ...     print(str(error).partition(".")[0])
    There is no back end 'tagger' for 'cs'
    """


def listed(names: Collection[str], most: int = 8) -> str:
    """Names for a message: `'sport', 'kultura' and 3 more`, or `none`."""
    if not names:
        return "none"
    shown = ", ".join(repr(name[:_LONGEST_NAME]) for name in islice(names, most))
    if len(names) <= most:
        return shown
    return f"{shown} and {len(names) - most:,} more"
