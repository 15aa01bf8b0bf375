import io

import pytest
import xlwt
from odf import opendocument, table, text
from saving import CZECH, documents, pairs, texts, workbook

from flekta import FlektaError

HEADER = ("text", "label")
ROWS = [HEADER, *CZECH]
BY_LABEL = sorted(CZECH, key=lambda row: row[1])
# Each label stands once, in a cell that spans its four rows.
SPARSE = [HEADER, *((row[0], None if n % 4 else row[1]) for n, row in enumerate(BY_LABEL))]


def merged_xlsx():
    def merge(book):
        book["A"].merge_cells("B2:B5")
        book["A"].merge_cells("B6:B9")

    return workbook(merge, A=SPARSE)


def merged_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    for number, (first, label) in enumerate(SPARSE):
        sheet.write(number, 0, first)
        if label:
            sheet.write_merge(number, number + 3 if number else 0, 1, 1, label)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def merged_ods():
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="A")
    for number, values in enumerate(SPARSE):
        sheet.addElement(row := table.TableRow())
        for column, value in enumerate(values):
            if value is None:
                row.addElement(table.CoveredTableCell())
                continue
            cell = table.TableCell(
                valuetype="string", numberrowsspanned=4 if number and column else 1
            )
            cell.addElement(text.P(text=value))
            row.addElement(cell)
    book.spreadsheet.addElement(sheet)
    book.write(saved := io.BytesIO())
    return saved.getvalue()


def merged_html():
    rows = []
    for number, (first, label) in enumerate(SPARSE):
        second = f"<td rowspan={4 if number else 1}>{label}</td>" if label else ""
        rows.append(f"<tr><td>{first}</td>{second}</tr>")
    return f"<html><body><table>{''.join(rows)}</table></body></html>"


@pytest.mark.parametrize(
    ("name", "make"),
    [("a.xlsx", merged_xlsx), ("a.xls", merged_xls), ("a.ods", merged_ods), ("a.xls", merged_html)],
)
def test_each_row_has_its_merged_label(saved, name, make):
    assert pairs(saved(name, make())) == BY_LABEL


def test_a_small_ods_of_millions_of_rows_is_refused(saved):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="A")
    sheet.addElement(row := table.TableRow(numberrowsrepeated=1_000_000))
    row.addElement(cell := table.TableCell(valuetype="string", numbercolumnsrepeated=1000))
    cell.addElement(text.P(text="Prší"))
    book.spreadsheet.addElement(sheet)
    book.write(packed := io.BytesIO())
    with pytest.raises(FlektaError, match="200 times its size"):
        texts(saved("a.ods", packed.getvalue()))


def test_text_under_the_name_of_a_workbook(saved):
    assert pairs(saved("a.xls", "\n".join(map("\t".join, ROWS)).encode("utf-16"))) == CZECH


def test_errors_of_formulas_are_empty_cells(saved):
    path = saved("a.xlsx", workbook(A=[HEADER, ("Prší", "#N/A"), ("#NAME?", "déšť")]))
    assert documents(path) == [("1", (), "Prší"), ("2", ("déšť",), "")]


def test_a_number_keeps_the_zeros_that_it_is_shown_with(saved):
    def pad(book):
        book["A"]["B2"].number_format = "000"

    assert pairs(saved("a.xlsx", workbook(pad, A=[HEADER, ("Prší", 7)]))) == [("Prší", "007")]


def test_hidden_sheets_notes_and_lists_are_passed_over(saved, said):
    def hide(book):
        book["Staré"].sheet_state = "hidden"

    notes, labels = [["Vyplňte prosím do pátku."]], [["chvála"], ["stížnost"]]
    path = saved("a.xlsx", workbook(hide, Pokyny=notes, Staré=ROWS[:3], Nové=ROWS, Štítky=labels))
    assert pairs(path) == CZECH and "sheet 'Nové'" in said.text
    assert pairs(path, sheet="stare") == CZECH[:2]


def test_a_sheet_is_named_for_the_workbooks_that_have_several(saved):
    several = saved("a.xlsx", workbook(Leden=ROWS[:2], Únor=ROWS))
    single = saved("b.xlsx", workbook(List1=[HEADER, ("Prší", "chvála")]))
    assert texts([several, single], sheet="Leden") == [CZECH[0][0], "Prší"]
    with pytest.raises(FlektaError, match=r"'Leden', 'Únor'. Choose with --sheet"):
        texts(several)
    with pytest.raises(FlektaError, match="no sheet 'Leden'"):
        texts(single, sheet="Leden")
