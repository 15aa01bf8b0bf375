import pytest

import flekta


@pytest.fixture(scope="session")
def turkish():
    return flekta.load("tr")


@pytest.fixture(scope="session")
def analyses_of(turkish):
    """A form's candidates in Oflazer's notation."""

    def analyses(form):
        (token,) = turkish.analyze([form], candidates=True)[0]
        return {dict(candidate.extras)["Analysis"]: candidate for candidate in token.candidates}

    return analyses
