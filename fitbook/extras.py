"""In a notebook, a library of the `practice` extra that is missing gets one line."""

import sys
from typing import Any

from IPython import get_ipython

# What to install, for each name that a chapter imports.
PRACTICE = {
    "dask": "dask distributed",
    "distributed": "dask distributed",
    "fairlearn": "fairlearn",
    "imblearn": "imbalanced-learn",
    "lightgbm": "lightgbm",
    "mapie": "mapie",
    "optuna": "optuna",
    "statsmodels": "statsmodels",
    "xgboost": "xgboost" if sys.platform == "darwin" else "xgboost-cpu",
}


def explain_missing_libraries() -> None:
    if shell := get_ipython():
        shell.set_custom_exc((ModuleNotFoundError,), _show)


def _show(shell: Any, kind: type, error: Any, traceback: Any, **options: Any) -> None:
    if packages := PRACTICE.get(error.name):
        line = (
            f"This cell needs {error.name}, from the book's `practice` extra. "
            f"To install it, run a cell with: %pip install {packages}"
        )
        error._render_traceback_ = lambda: [line]
    shell.showtraceback((kind, error, traceback), **options)
