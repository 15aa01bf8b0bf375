import pytest

from flekta.text.decoding import Decoder

LATER = "Die Bücher liegen draußen auf der Straße, für die Schüler."


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_ascii_beginning_decides_nothing(encoding):
    decoder = Decoder("mail", ("cp1252", "cp850"), None)
    pieces = decoder.decode([b"Der Torwart hielt.\n", LATER.encode(encoding)])
    assert next(pieces) == "Der Torwart hielt.\n"
    assert not decoder.has_guessed
    assert "".join(pieces) == LATER
