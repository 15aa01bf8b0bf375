"""A page as one HTML file that needs nothing else."""

from __future__ import annotations

from base64 import b64encode
from importlib.metadata import version

import jinja2

from flekta.experiments.report.parts import Chart, Page
from flekta.runtime.output import OutputKind

# Known by its security policy, which stands at the top of the page.
REPORT = OutputKind("a report of flekta", rb"style-src 'unsafe-inline'; img-src data:")


def render(page: Page) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("flekta.experiments.report", ""),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    html = environment.get_template("page.html").render(
        page=page, picture=_picture, versions=page.versions or [f"flekta {version('flekta')}"]
    )
    return html.encode(errors="xmlcharrefreplace")


def _picture(chart: Chart, panel: str) -> str:
    """Each panel is a picture of its own, so that a narrow screen can stack them."""
    from flekta.experiments.report.svg import draw  # Most pages of `evaluate` draw nothing.

    return f"data:image/svg+xml;base64,{b64encode(draw(chart, [panel])).decode()}"
