"""Give each run a folder of its own, and store and open its model."""

import atexit
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable
from importlib.metadata import version
from itertools import count
from pathlib import Path

from fitbook.data import table_path
from fitbook.own_data.messages import TableError, listed
from fitbook.own_data.saving.first_format import FirstFormat
from fitbook.own_data.saving.model import SavedModel
from fitbook.own_data.settings import SAVE_ELSEWHERE

MODEL = "model.skops"
LIBRARIES = ["numpy", "pandas", "scikit-learn", "scipy", "skops"]
# What skops does not trust by itself. Saved files hold these names: they cannot move.
TRUSTED = {
    "fitbook.own_data.features.as_calendar",
    "fitbook.own_data.features.as_numbers",
    "fitbook.own_data.features.as_seasons",
    "fitbook.own_data.judging.blend.Blend",
    "fitbook.own_data.judging.intervals.Intervals",
    "fitbook.own_data.judging.predictor.Predictor",
    "fitbook.own_data.judging.preparation.Preparation",
    "fitbook.own_data.judging.preparation.Words",
    "fitbook.own_data.judging.rules.CopyRule",
    "fitbook.own_data.judging.rules.SimpleRule",
    "fitbook.own_data.saving.model.SavedModel",
    "numpy.dtype",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.model_selection._split.KFold",
    "sklearn.tree._tree.Tree",
}


def is_example(path: str | Path) -> bool:
    return Path(path).resolve() == table_path("credit").resolve()


def unused(name: Callable[[int], Path]) -> Path:
    """The first of a numbered run of paths at which there is nothing yet."""
    return next(path for path in map(name, count(1)) if not path.exists())


def results_folder(source: str | Path, parent: str | Path | None) -> Path:
    """Make a folder that did not exist. With no parent, it lasts until Python exits."""
    if parent is None:
        parent = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, parent, ignore_errors=True)
    home = Path(parent).expanduser().absolute()
    stem = Path(re.sub(r"(?i)\.gz$", "", str(source))).stem
    try:
        folder = unused(lambda number: home / f"{stem}-{number}")
        folder.mkdir(parents=True)
    except OSError as error:
        raise TableError(
            f"Cannot save in {home} ({error}): {SAVE_ELSEWHERE}."
        ) from None
    return folder


def save_model(model: SavedModel, folder: Path) -> list[str]:
    """Return what `load_model` will need as `trusted`, for a model of your own."""
    import skops.io  # slow to import, and `read_table` does not need it

    with (folder / MODEL).open("xb") as file:
        skops.io.dump(model, file, compression=zipfile.ZIP_DEFLATED, compresslevel=1)
    with (folder / "requirements.txt").open("x") as pins:
        pins.writelines(f"{name}=={version(name)}\n" for name in LIBRARIES)
    return sorted(set(skops.io.get_untrusted_types(file=folder / MODEL)) - TRUSTED)


def load_model(
    folder: str | Path, trusted: list[str] | None = None
) -> SavedModel | FirstFormat:
    """Open a results folder's model. `trusted` names any types that you added to it."""
    import skops.io

    path = Path(folder).expanduser().absolute() / MODEL
    if not path.is_file():
        raise TableError(f"There is no saved model at {path}.")
    allowed = sorted(TRUSTED | set(trusted or []))
    try:
        model = skops.io.load(path, trusted=allowed)
    except skops.io.exceptions.UntrustedTypesFoundException:
        strange = set(skops.io.get_untrusted_types(file=path)) - set(allowed)
        raise TableError(
            f"{path} holds types that this book does not write: {listed(strange)}. If "
            f"you put them there, pass trusted={sorted(strange)}."
        ) from None
    except (zipfile.BadZipFile, KeyError) as error:
        raise TableError(f"{path} is damaged ({error}).") from None
    return model if isinstance(model, SavedModel) else FirstFormat(model, path.parent)
