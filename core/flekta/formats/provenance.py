"""What a stored analysis says about itself: its format, and which analyser made it."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import Any

from flekta.errors import FlektaError
from flekta.formats.layers import used_analyses
from flekta.text.documents import Depth, Documents
from flekta.text.identity import Identity

CONLLU_FORMAT = 1
PARQUET_FORMAT = 1


@dataclass(frozen=True)
class Provenance:
    identity: Identity | None = None
    depth: Depth = Depth.ANALYSES
    extras: tuple[str, ...] = ()
    text_columns: tuple[str, ...] = ()

    @staticmethod
    def of(documents: Documents) -> Provenance:
        extras = tuple(used_analyses(documents)[0].extras)
        return Provenance(
            documents.identity, documents.depth, extras, documents.metadata.text_columns
        )

    def as_json(self, version: int) -> dict[str, Any]:
        identity = self.identity and {k: v for k, v in asdict(self.identity).items() if v}
        fields = {"analyser": identity, "extras": self.extras, "text_columns": self.text_columns}
        known = {name: value for name, value in fields.items() if value}
        return {"format": version, "depth": self.depth.name.lower(), **known}

    @staticmethod
    def parse(text: str | bytes, place: str, newest: int) -> Provenance:
        """`newest` is the last version of the file's format that this flekta reads."""
        try:
            fields = json.loads(text)
            if fields["format"] <= newest:
                return Provenance(
                    Identity(**fields["analyser"]) if "analyser" in fields else None,
                    Depth[fields["depth"].upper()],
                    tuple(name for name in fields.get("extras", ()) if name[0].isupper()),
                    tuple(map(str, fields.get("text_columns", ()))),
                )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise FlektaError(f"{place}: flekta's own record is damaged ({error!r}).") from error
        raise FlektaError(
            f"{place} has format {fields['format']}, from a newer flekta; this one reads up to "
            f"{newest}. Upgrade flekta to read it."
        )
