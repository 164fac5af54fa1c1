"""Write the synthetic tables on which the own-data chapter is timed."""

from pathlib import Path

import numpy as np
import pandas as pd


def write_sample_table(path: str | Path, rows: int, columns: int) -> str:
    """Write a CSV of numbers with gaps, categories and one text column with a level
    for every twenty rows. Return the name of its numeric target."""
    if columns < 8:
        raise ValueError("A sample table has at least 8 columns.")
    random = np.random.default_rng(0)
    numbers = random.normal(size=(rows, columns - 5))
    table = pd.DataFrame(100 + 15 * numbers).round(2).add_prefix("measure ")
    table.loc[random.random(rows) < 0.05, "measure 2"] = np.nan

    signal = 2 * numbers[:, 0] + numbers[:, 1] * numbers[:, 2]
    categories = {"plan": 3, "region": 8, "trade": 15, "town": max(1, rows // 20)}
    for name, levels in categories.items():
        level = random.integers(levels, size=rows)
        table[name] = [f"{name} {number}" for number in level]
        signal += random.normal(scale=0.7, size=levels)[level]

    table["spend"] = (500 + 40 * (signal + random.normal(size=rows))).round(2)
    table.to_csv(path, index=False)
    return "spend"
