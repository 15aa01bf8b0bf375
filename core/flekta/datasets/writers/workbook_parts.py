"""What a copy of a workbook changes outside the sheet of the documents."""

from __future__ import annotations

import posixpath
import re
import zipfile
from collections.abc import Sequence
from itertools import count
from xml.sax.saxutils import escape

_BOOK, _RELATIONS, _TYPES = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "[Content_Types].xml"
_SHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class WorkbookParts:
    """`changed` has the new XML of each member that differs from the original's."""

    def __init__(self, original: zipfile.ZipFile, sheet_member: str) -> None:
        self._original, self._member = original, sheet_member
        self.changed: dict[str, str] = {}
        self._sheets: list[str] = re.findall(r"<(?:\w+:)?sheet\b[^>]*>", self._read(_BOOK))
        relations = re.findall(r"<(?:\w+:)?Relationship\b[^>]*>", self._read(_RELATIONS))
        self._relation = next(filter(self._leads_to_sheet, relations), "")

    @property
    def are_usual(self) -> bool:
        """Whether the parts have the names that every spreadsheet program gives them."""
        return bool(self._sheets and self._relation and self._read(_TYPES))

    def widen_filter(self, last_letter: str) -> None:
        """A hidden name repeats the filter's range, and LibreOffice goes by that name."""
        relation = attribute(self._relation, "Id")
        places = (n for n, tag in enumerate(self._sheets) if attribute(tag, r"\w+:id") == relation)
        place = str(next(places, ""))

        def wider(name: re.Match[str]) -> str:
            if attribute(name[1], "localSheetId") != place:
                return name[0]
            return name[1] + re.sub(r"(:\$?)[A-Z]+(\$?\d+)$", rf"\g<1>{last_letter}\2", name[2])

        names = r"(<[^<>]*_xlnm\._FilterDatabase[^>]*>)([^<]*)"
        self.changed[_BOOK] = re.sub(names, wider, self._read(_BOOK))

    def add_choices(self, labels: Sequence[str], namespace: str) -> str:
        """Put the labels on a new, hidden sheet. Gives the formula of their range."""
        taken = f"{self._sheets} {self._read(_RELATIONS)} {self._original.namelist()}".lower()
        name = next(f"labels{n}" for n in count(1) if f"labels{n}" not in taken)
        member = f"xl/worksheets/{name}.xml"
        rows = (
            f'<row r="{n}"><c r="A{n}" t="inlineStr">{inline_string(label)}</c></row>'
            for n, label in enumerate(labels, 1)
        )
        cells = f"<sheetData>{''.join(rows)}</sheetData>"
        self.changed[member] = f'<worksheet xmlns="{namespace}">{cells}</worksheet>'

        # The new entries borrow the prefixes and namespaces of those that are there.
        last = self._sheets[-1]
        number = max(int(attribute(tag, "sheetId") or 0) for tag in self._sheets) + 1
        declared = "".join(re.findall(r"""\sxmlns:\w+=["'][^"']*["']""", last))
        key = re.findall(r"\s(\w+:id)=", last)[0]
        sheet = f'{declared} name="{name}" sheetId="{number}" state="hidden" {key}="{name}"'
        self._append(_BOOK, "sheets", "sheet", sheet)
        kind = attribute(self._relation, "Type")
        relation = f' Id="{name}" Type="{kind}" Target="worksheets/{name}.xml"'
        self._append(_RELATIONS, "Relationships", "Relationship", relation)
        part = f' PartName="/{member}" ContentType="{_SHEET_TYPE}"'
        self._append(_TYPES, "Types", "Override", part)
        return f"'{name}'!$A$1:$A${len(labels)}"

    def _append(self, member: str, parent: str, tag: str, attributes: str) -> None:
        self.changed[member] = re.sub(
            rf"</(\w+:|){parent}>",
            lambda end: f"<{end[1]}{tag}{attributes}/>{end[0]}",
            self._read(member),
        )

    def _leads_to_sheet(self, relation: str) -> bool:
        path = posixpath.normpath(posixpath.join("xl", attribute(relation, "Target")))
        return path.lstrip("/") == self._member

    def _read(self, member: str) -> str:
        if member in self.changed:
            return self.changed[member]
        return self._original.read(member).decode() if member in self._original.namelist() else ""


def inline_string(text: str, prefix: str = "") -> str:
    """The inside of a cell that holds its own text."""
    text = escape(_NOT_IN_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text))
    return f'<{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is>'


def attribute(tag: str, name: str) -> str:
    """`name` is a pattern."""
    match = re.search(rf"""\s{name}=["']([^"']*)""", tag)
    return match[1] if match else ""
