"""Escapes any text for Markdown and for LaTeX."""

import re
import unicodedata

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # In braces, these cannot be read as an argument of the `\\` before them, or form ligatures.
    **{character: f"{{{character}}}" for character in "[]*`"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "–": "--",
    "’": "'",
    "−": "$-$",
    "±": r"$\pm$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "×": r"$\times$",
    "∞": r"$\infty$",
    "ℓ": r"$\ell$",
    "α": r"$\alpha$",
    "β": r"$\beta$",
    "τ": r"$\tau$",
}
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0303\u0308]")


def markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~#])", r"\\\1", _one_line(text))


def latex(text: str) -> str:
    return "".join(map(_latex_character, unicodedata.normalize("NFC", _one_line(text))))


def _one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _latex_character(character: str) -> str:
    if character in _LATEX:
        return _LATEX[character]
    accented = ord(character) < 256 and _ACCENTED.fullmatch(unicodedata.normalize("NFD", character))
    if character.isascii() or accented:
        return character
    # pdfLaTeX stops at a character that it has no glyph for; the Unicode engines do not.
    return rf"{{\ifdefined\Umathcode {character}\else(U+{ord(character):04X})\fi}}"
