"""Score new rows with a saved model, and write them out for a spreadsheet."""

import csv
import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fitbook.own_data.messages import TableError
from fitbook.own_data.reading import kind_of, read_file
from fitbook.own_data.saving.folder import load_model, unused


def predict(
    folder: str | Path,
    rows: str | Path | pd.DataFrame,
    *,
    trusted: list[str] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Give the rows back with a prediction, and its probabilities or its interval.

    `folder` is one that chapter 28 saved, and `rows` a file or a DataFrame. The options
    are those of `read_table`. `attrs["notes"]` lists what was converted, values that
    the model never saw, and drift.
    """
    model = load_model(folder, trusted)
    table, notes, delimiter = rows, [], None
    if not isinstance(table, pd.DataFrame):
        reading = read_file(table, model.schema, **options)
        table, notes, delimiter = reading.table, [*reading.notes], reading.delimiter
    elif options:
        raise TypeError(f"The options {list(options)} are for a file, not a DataFrame.")
    if not len(table):
        raise TableError("There are no rows to predict.")
    answers = model.answer(table)
    verdict, *more = answers.attrs["notes"]
    while answers.columns.isin(table.columns).any():
        answers = answers.add_prefix("new ")
    scored = pd.concat([table, answers], axis=1)
    said = [verdict, *dict.fromkeys(notes + more)]
    scored.attrs = {"notes": said, "delimiter": delimiter, "answers": list(answers)}
    return scored


def as_csv(scored: pd.DataFrame) -> str:
    """Write as the rows' own file was written, so that no cell runs as a formula."""
    separator, decimal = ";," if scored.attrs.get("delimiter") == ";" else ",."
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(map(_as_inert_text, scored.columns))
    writer.writerows(zip(*(_cells(values, decimal) for _, values in scored.items())))
    return text.getvalue()


def _cells(values: pd.Series, decimal: str) -> np.ndarray:
    """Format each distinct value once, where `to_csv` would do so in every row."""
    is_text = kind_of(values) == "text"
    codes, distinct = pd.factorize(values.astype("str") if is_text else values)
    if is_text:
        texts = [_as_inert_text(text) for text in distinct.tolist()]
    elif values.dtype.kind == "f":
        texts = [repr(number).replace(".", decimal) for number in distinct.tolist()]
    else:
        texts = distinct.astype(str).tolist()
    return np.array([*texts, ""], object)[codes]  # a gap's code is -1


def write_predictions(path: str | Path, scored: pd.DataFrame) -> Path:
    """Write a CSV at `path` or, if that is taken, beside it with a number."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".csv", ".txt", ""):
        raise TableError(f"Predictions are written as CSV: name it {path.stem}.csv.")
    free = unused(lambda n: path.with_stem(f"{path.stem}-{n}") if n > 1 else path)
    with free.open("x", encoding="utf-8-sig") as file:  # Excel needs the signature
        file.write(as_csv(scored))
    return free


def _as_inert_text(value: object) -> str:
    text = str(value)
    is_number = text[1:].replace(".", "").replace(",", "").isdecimal()
    is_formula = text.startswith(("=", "@")) or (text[:1] in "+-" and not is_number)
    return f"'{text}" if is_formula and text else text
