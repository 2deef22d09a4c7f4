"""Take examples out of the manual, so that tests run what readers will copy."""

import re

from support import ROOT


def blocks(page, language, heading=None):
    """The page's code blocks in that language; with `heading`, those from there to the next heading."""
    text = (ROOT / "docs" / page).read_text()
    if heading:
        text, = re.findall(rf"^#+ {re.escape(heading)}\n(.*?)(?=^##|\Z)", text, re.DOTALL | re.MULTILINE)
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)
