"""The test accuracies that Kopparti and Weyde published.

They are from "Factors for the Generalisation of Identity Relations by Neural Networks". The CSV
file beside this module has Tables 1 to 7 in percent, a column per fusion. Tables 1, 3 and 4 print
one SD per column, which it repeats in each row. Table 2 is compared with Table 1 at dimension 10,
which is its row `none`. The five-layer network of Section 3.3 stands with Table 6.
"""

from pathlib import Path

import pandas as pd

PLAIN_CEILING = 0.61
"""By the abstract, no plain network does better."""
MID_FUSION_PERFECT_FROM = 0.1
"""The training share from which mid fusion scores 100% in Figure 1, by the text."""
SPLIT_CEILINGS = {"none": 0.68, "early": 0.72}
"""What the curves of Figure 2 stay under, by the text."""


def published(table: int) -> pd.DataFrame:
    """row, fusion, published_mean, published_sd (0 to 1). `row` joins the row's settings."""
    rows = pd.read_csv(Path(__file__).with_suffix(".csv"), dtype={"row": str})
    rows = rows[rows["table"] == table]
    return pd.concat(
        rows[["row"]].assign(
            fusion=fusion,
            published_mean=rows[fusion] / 100,
            published_sd=rows[f"{fusion}_sd"] / 100,
        )
        for fusion in ("none", "early", "mid")
    )
