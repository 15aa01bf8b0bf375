"""Mail, web pages, Word and PDF give the text that people see in them."""

import io
from email.message import EmailMessage

import docx
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from saving import texts

from flekta import FlektaError
from flekta.datasets.readers import documents

SUBJECT, BODY = "Žádost o výměnu", "Konvice přestala hřát."
PAGE = (
    "<!DOCTYPE html><html><head><title>Web</title><style>p {color: red}</style></head><body>"
    "<h1>Ž&aacute;dost o\n   výměnu</h1><script>var a;</script><!-- b -->"
    "<p>Kon<b>vice</b> p&#345;estala hřát.</p></body></html>"
)


@pytest.mark.parametrize("name", ["a.eml", "1700000000.M1.host"])
@pytest.mark.parametrize(
    ("charset", "transfer"),
    [("utf-8", "base64"), ("cp1250", "quoted-printable"), ("iso8859-2", "8bit")],
)
def test_mail_is_its_subject_and_body(saved, name, charset, transfer):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "eva@example.org", SUBJECT
    mail.set_content(BODY, charset=charset, cte=transfer)
    mail.add_alternative("<p>Jen kopie.</p>", subtype="html")
    mail.add_attachment("Příloha.", filename="a.txt")
    assert texts(saved(name, bytes(mail))) == [f"{SUBJECT}\n\n{BODY}"]


@pytest.mark.parametrize("charset", ["us-ascii", "win-1250"])
def test_mail_that_misnames_its_encoding(saved, charset):
    mail = f"Subject: {SUBJECT}\nContent-Type: text/plain; charset={charset}\n\n{BODY}"
    assert texts(saved("a.eml", mail.encode("cp1250"))) == [f"{SUBJECT}\n\n{BODY}"]


def test_mail_with_only_html(saved):
    mail = EmailMessage()
    mail.set_content(PAGE, subtype="html")
    assert texts(saved("a.eml", bytes(mail))) == [f"{SUBJECT}\n\n{BODY}"]


@pytest.mark.parametrize(("name", "encoding"), [("a.html", "cp1250"), ("a.txt", "utf-8")])
def test_a_web_page(saved, name, encoding):
    assert texts(saved(name, PAGE.encode(encoding))) == [f"{SUBJECT}\n\n{BODY}"]


def word_document():
    document = docx.Document()
    document.add_heading(SUBJECT)
    document.add_table(1, 1).cell(0, 0).text = "V tabulce"
    document.add_paragraph("Konvice ").add_run("přestala hřát.").bold = True
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def test_word(saved):
    assert texts(saved("a.docx", word_document())) == [f"{SUBJECT}\n\nV tabulce\n\n{BODY}"]


def pdf(text):
    figure = Figure()
    figure.text(0.1, 0.5, text)
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(saved := io.BytesIO(), format="pdf")
    return saved.getvalue()


def test_pdf(saved):
    assert texts(saved("a.pdf", pdf(BODY))) == [BODY]
    with pytest.raises(FlektaError, match=r"PDF without text.*OCR"):
        texts(saved("a.pdf", pdf("")))


def test_without_the_extra_the_message_names_it(saved, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(documents, "find_spec", lambda name: None)
    with pytest.raises(FlektaError, match="pip install pypdf python-docx"):
        texts(saved("a.docx", word_document()))
    saved("b.txt", BODY)
    assert texts(tmp_path) == [BODY] and "python-docx" in caplog.text
