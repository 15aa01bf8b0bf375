import logging

import pytest


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def said(caplog):
    """What the reader tells the user, in `said.text`."""
    caplog.set_level(logging.INFO, "flekta")
    return caplog
