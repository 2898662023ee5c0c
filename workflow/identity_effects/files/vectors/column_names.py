"""What people and programs call the columns that are no part of a vector. Case does not count."""

import re

NUMBERED_SYMBOL = {"symbol", "label", "word", "token", "letter", "digit", "class", "name"}
"""These mark the symbols even in a column of numbers."""
SYMBOL = NUMBERED_SYMBOL | {"segment", "phoneme", "ipa", "concept", "item", "stimulus", "words"}
SYMBOL_OR_REMARK = {"label", "class", "name"}
REMARK = re.compile(r"(remark|note|comment)s?|description|gloss|source", re.IGNORECASE)
FEATURE = {"feature", "features", "attribute", "property", "variable", "dimension", "response"}
INDEX = re.compile(r"|#|index|id|unnamed: 0", re.IGNORECASE)
"""These mark an index in the first column, even where it repeats."""
COUNTER = re.compile(
    r"|#|index|idx|(.+[ _.])?id|n[or]\.?|row|unnamed: [\d.]+|level_0|\.\.\.\d|__index_level_0__",
    re.IGNORECASE,
)
"""These do so anywhere, over distinct whole numbers."""
