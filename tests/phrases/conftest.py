import pytest

import flekta


@pytest.fixture(scope="session")
def czech():
    return flekta.load("cs")
