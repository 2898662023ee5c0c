"""Our Markdown and figures as parts of an HTML page that needs no other file."""

import base64
import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_TEXT_ONLY = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link"])
_SHORT_CELL, _LONG_CELL = 24, 60
"""In characters: what is never broken into lines, and what gets a wide column."""


def rendered(markdown: str, relink: Callable[[Token], None] | None = None) -> Markup:
    """`relink` gets each link and image to amend. Without it, they stay text."""
    parser = _MARKDOWN if relink else _TEXT_ONLY
    tokens = parser.parse(markdown)
    for token, content in pairwise(tokens):
        if token.type == "td_open" and not _SHORT_CELL < len(content.content) < _LONG_CELL:
            token.attrSet("class", "short" if len(content.content) <= _SHORT_CELL else "long")
        for child in content.children or ():
            if relink and child.type in ("link_open", "image"):
                relink(child)
    html = parser.renderer.render(tokens, parser.options, {})
    return Markup(re.sub(r"(?s)<table>.*?</table>", r'<div class="wide">\g<0></div>', html))


def embedded(png: Path) -> str:
    return f"data:image/png;base64,{base64.b64encode(png.read_bytes()).decode()}"
