"""The one exception that means bad input rather than a fault in flekta."""


class FlektaError(ValueError):
    """Says what was asked for, what exists and what to do next.

    The command line prints the message alone and exits with status 2.
    """
