"""Files as people save them, and what is read from them."""

import csv
import io

import openpyxl

import flekta

# Model-written, like all texts in these tests.
REVIEWS = {
    "cs": [
        ("Balík dorazil včas a v pořádku", "chvála"),
        ("Konvice po týdnu přestala hřát.", "stížnost"),
        ("Děkuji, příště nakoupím zase", "chvála"),
        ("Řidič nechal zásilku na dešti", "stížnost"),
        ("Boty sedí přesně, jak mají.", "chvála"),
        ("Na lince mi nikdo nezvedá telefon", "stížnost"),
        ("Oceňuji srozumitelný český návod", "chvála"),
        ("Svetr se srazil už při prvním praní!", "stížnost"),
    ],
    "tr": [
        ("Paket zamanında ve sağlam ulaştı", "övgü"),
        ("Çaydanlık bir haftada bozuldu.", "şikâyet"),
        ("Teşekkürler, yine sizden alacağım", "övgü"),
        ("Kurye koliyi yağmurda bırakmış", "şikâyet"),
        ("Ayakkabılar ayağıma tam oturdu.", "övgü"),
        ("Çağrı merkezinde kimse telefonu açmıyor", "şikâyet"),
        ("Kılavuz çok açık ve anlaşılır", "övgü"),
        ("Kazak daha ilk yıkamada çekti!", "şikâyet"),
    ],
}
CZECH = REVIEWS["cs"]


def table(rows, separator=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def workbook(change=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def documents(path, lang="cs", **options):
    """Each one's id, labels and text."""
    return [
        (batch.metadata.ids[n], batch.metadata.labels[n] if batch.metadata.labels else (), text)
        for batch in flekta.read(path, lang, **options)
        for n, text in enumerate(batch.texts)
    ]


def texts(path, lang="cs", **options):
    return [text for _, _, text in documents(path, lang, **options)]


def pairs(path, lang="cs", **options):
    """Each text with its label, as `train` reads them."""
    return [(text, *labels) for _, labels, text in documents(path, lang, labelled=True, **options)]
