"""Run chapter 28 itself, and use what it saves."""

import io
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import skops.io
from bs4 import BeautifulSoup
from threadpoolctl import threadpool_limits

import fitbook as fb
from fitbook import own_data as own
from fitbook.__main__ import main
from fitbook.own_data.saving.predicting import as_csv
from fitbook.workbook.book import code_cells, tags
from tests.own_data.tables import BETTER, branches, judged, noise, signal
from tools.notebooks import ROOT, chapter_paths, read
from tools.notebooks.running import with_values

pytestmark = pytest.mark.filterwarnings("error")

CHAPTER = read(chapter_paths("28")[0])
HOSTILE = r"$\oops$ <b>"


def run_all(names, **settings):
    """Run the cells before the recipe in this process, and go on after an error."""
    names |= {"labels": [], "errors": [], "printed": io.StringIO()}

    def show():
        plt.gcf().draw_without_rendering()
        names["labels"] += plt.gcf().findobj(plt.Text)
        plt.close()

    with (
        plt.rc_context({"backend": "agg"}),
        pd.option_context("display.html.use_mathjax", True, "display.max_rows", 60),
        mock.patch.object(plt, "show", show),
        threadpool_limits(1),
        redirect_stdout(names["printed"]),
    ):
        for cell in code_cells(with_values(CHAPTER, **settings)):
            if "recipe" in tags(cell):
                break
            try:
                exec(cell.source, names)
            except fb.TableError as error:
                names["errors"].append(str(error))
        names["html"] = names["table"].head()._repr_html_()
    return names


def run_on(table, folder, **settings):
    table.to_csv(folder / "table.csv", index=False)
    places = {"PATH": str(folder / "table.csv"), "SAVE_IN": str(folder / "results")}
    names = run_all({}, TARGET="y", **places | settings)
    assert not names["errors"]
    return names


@pytest.fixture(scope="module")
def regression(tmp_path_factory):
    folder = tmp_path_factory.mktemp("regression")
    table = (
        signal()
        .assign(
            zip=np.tile(["02134", "10001"], 100), kind=["red"] * 100 + ["blue"] * 100
        )
        .sample(frac=1, random_state=0)
    )
    table["y"] += 2 * (table.zip == "02134") + 3 * (table.kind == "red")
    table["born"] = pd.Timestamp("1970-01-01") + pd.to_timedelta(noise().c.rank(), "D")
    table.loc[::9, "a"] = -999
    (folder / "new.csv").write_text(
        "zip;B;a;c;born;kind;memo\n2134;1,5;1;0;01/02/1970;RED;=SUM(A1)\n"
        "99999;-1,5;?;0;;blue;-5\n"
    )
    (folder / "results/table-1").mkdir(parents=True)
    (folder / "results/table-1/model.skops").write_text("mine")
    return run_on(
        table,
        folder,
        READING={"missing": [-999]},
        NEW_ROWS=str(folder / "new.csv"),
        NEW_READING={"date_order": "dmy"},
    )


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    table = signal().rename(columns={"a": HOSTILE})
    table["y"] = pd.qcut(table.y, 3, ["$5_^ to $9", "<b>mid</b>", "=SUM(A1)"])
    folder = tmp_path_factory.mktemp("classes")
    return run_on(table, folder, COSTS={"=SUM(A1)": 3}, LEAVE_OUT=["c"])


def test_verdicts_and_what_the_model_leans_on(regression, classes):
    assert regression["headline"].startswith(BETTER)
    assert set(regression["leaders"].index[:4]) == {"a", "b", "zip", "kind"}
    assert classes["headline"].startswith(BETTER)
    assert set(classes["leaders"].index) == {HOSTILE, "b"}
    assert "At the costs given" in classes["printed"].getvalue()


def test_new_rows_are_read_like_the_training_rows(regression):
    written = pd.read_csv(regression["written"], sep=";", dtype=str)
    assert written.zip.tolist() == ["02134", "99999"]
    assert written.memo.tolist() == ["'=SUM(A1)", "-5"]
    assert float(written.prediction[0].replace(",", ".")) == pytest.approx(7.5, abs=0.7)
    assert "never saw ('99999')" in " ".join(regression["scored"].attrs["notes"])


def test_nothing_is_overwritten(regression):
    folder = regression["run"].folder
    assert folder.name == "table-2"
    assert (folder.parent / "table-1/model.skops").read_text() == "mine"
    again = own.write_predictions(regression["written"], regression["scored"])
    assert again.name == "predictions-2.csv"


SPELLINGS = (
    "kind,zip,a,b,c,born\nred,02134,,1,0,1970-02-01\n"
    "Red,02134,-999,1,0,1970-02-01\n red,2134,NA,1,0,1970-02-01\n"
)


def test_every_route_gives_one_prediction(regression, capsys):
    folder = regression["run"].folder
    rows = folder / "new-rows.csv"
    rows.write_text(SPELLINGS)
    file = folder / "model.skops"
    model = skops.io.load(file, trusted=skops.io.get_untrusted_types(file=file))
    code = (folder / "report.txt").read_text("utf-8").partition("in its folder:")[2]
    by_report = subprocess.check_output([sys.executable, "-c", code], cwd=folder)
    main(["predict", str(folder), str(rows)])
    printed = capsys.readouterr()
    main(["predict", str(folder), str(rows), "--output", str(folder / "out.csv")])
    found = [
        fb.predict(folder, rows).prediction,
        fb.predict(folder, pd.read_csv(rows)).prediction,
        model.predict(pd.read_csv(rows)),
        model.predict(fb.read_table(rows)),
        pd.read_csv(io.BytesIO(by_report)).prediction,
        pd.read_csv(io.StringIO(printed.out)).prediction,
        pd.read_csv(folder / "out.csv").prediction,
    ]
    assert np.ptp(found) < 1e-9 and np.mean(found) == pytest.approx(6, abs=0.7)
    assert "'Red'" in printed.err


def test_the_command_takes_options_and_refuses_clearly(regression, tmp_path, capsys):
    folder, rows = str(regression["run"].folder), regression["NEW_ROWS"]
    main(
        [
            "predict",
            folder,
            rows,
            "--option",
            "date_order=mdy",
            "--option",
            "skip_rows=[3]",
        ]
    )
    assert "1970-01-02" in capsys.readouterr().out
    (tmp_path / "model.skops").write_text("not a model")
    for arguments, message in [
        ([folder, rows], "date_order"),
        ([folder, rows, "--output", rows], "exists"),
        ([str(tmp_path), rows], "damaged"),
        ([str(tmp_path / "gone"), rows], "no saved model at"),
    ]:
        with pytest.raises(SystemExit):
            main(["predict", *arguments])
        assert message in capsys.readouterr().err


def test_a_model_with_strange_types_needs_trust(tmp_path):
    skops.io.dump(own.Run(), tmp_path / "model.skops")
    with pytest.raises(fb.TableError, match="trusted=.*Run"):
        own.load_model(tmp_path)


def test_a_model_that_the_reader_enters_is_saved_and_used(
    tmp_path, monkeypatch, capsys
):
    [cell] = [c for c in code_cells(CHAPTER) if "run.models = {" in c.source]
    hers = """
from sklearn.neighbors import KNeighborsRegressor
run.models = {"neighbors": KNeighborsRegressor()}"""
    monkeypatch.setitem(cell, "source", cell.source + hers)
    names = run_on(signal(), tmp_path)
    assert "sklearn.neighbors._kd_tree.KDTree" in names["your_types"]
    option = f"trusted={names['your_types']}"
    main(["predict", str(names["run"].folder), names["PATH"], "--option", option])
    assert "prediction" in capsys.readouterr().out


def test_drift_is_noted_and_its_absence_is_not(regression):
    folder, X = regression["run"].folder, regression["run"].study.X
    assert len(fb.predict(folder, X).attrs["notes"]) == 1
    notes = " ".join(
        fb.predict(folder, X.assign(b=X.b + 1.5, kind="red")).attrs["notes"]
    )
    assert (
        "Drift: the values of 'b', 'kind' are" in notes and "outside the range" in notes
    )


def test_the_report_stands_alone_and_text_stays_text(classes):
    page = BeautifulSoup(
        (classes["run"].folder / "report.html").read_bytes(), "html.parser"
    )
    assert all(
        words in page.text
        for words in [classes["headline"], "table.csv", "Open questions"]
    )
    assert [image["src"][:5] for image in page("img")] == ["data:"] * 4
    assert not page(["b", "script", "link"]) and "<b>" in page.text
    shown = {label.get_text(): label for label in classes["labels"]}
    assert not any(shown[text].get_parse_math() for text in [HOSTILE, "$5_^ to $9"])
    assert "<b>" not in classes["html"] and "mathjax_ignore" in classes["html"]
    scored = fb.predict(classes["run"].folder, classes["run"].study.X)
    written = own.write_predictions(classes["run"].folder / "all.csv", scored)
    assert "'=SUM(A1)" in pd.read_csv(written).prediction.tolist()


@pytest.mark.parametrize("mistake", [{"PATH": "gone.csv"}, {"TARGET": "gone"}])
def test_no_result_outlives_its_run(classes, mistake):
    results = classes["run"].folder.parent
    settings = {"PATH": classes["PATH"], "TARGET": "y", "SAVE_IN": str(results)}
    names = run_all(dict(classes), **settings | mistake)
    assert "gone" in names["errors"][0] and "Nothing to show" in names["errors"][-1]
    assert "Verdict" not in names["printed"].getvalue()
    assert len(list(results.iterdir())) == 1


def test_a_step_that_is_run_again_discards_those_after_it():
    run = own.Run()
    run.reading, run.study, run.leaks = 1, 2, 3
    run.exhibit("leaks", "A picture", None)
    run.study = 4
    assert not run.exhibits and run.reading == 1
    with pytest.raises(fb.TableError, match="did not look for leaks"):
        _ = run.trials


def test_the_saved_model_knows_the_latest_rows_and_serves_both_cases(tmp_path):
    table = branches()
    late = table.week > table.week.quantile(0.85)
    table.loc[late & (table.branch == 100), "branch"] = 999
    table.to_csv(tmp_path / "table.csv", index=False)
    reading = own.read_file(tmp_path / "table.csv")
    model = own.final_model(reading, judged(reading.table).trials, "")
    rows = table[table.branch == 999]
    assert model.predict(rows).mean() == pytest.approx(rows.y.mean(), rel=0.1)
    for_new = model.predictors[1].answer(rows).prediction
    assert model.predict(rows.assign(branch=5)) == pytest.approx(for_new)


@pytest.mark.parametrize("name", ["rents-1", "late-1"])
def test_a_folder_of_format_1_predicts_the_same(name, tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/results-1" / name, tmp_path / name)
    stored = pd.read_csv(folder / "predictions.csv", dtype={"zip": str})
    rows, expected = stored.iloc[:, :-3], stored.iloc[:, -3:]
    typed = rows.assign(plan=rows.plan.str.upper(), zip=rows.zip.astype(int))
    typed["opened"] = pd.to_datetime(rows.opened).dt.strftime("%d/%m/%Y")
    typed.to_csv(tmp_path / "new.csv", index=False)
    scored = fb.predict(folder, tmp_path / "new.csv")
    pd.testing.assert_frame_equal(scored.iloc[:, -3:], expected, check_dtype=False)

    rows.to_csv(folder / "new-rows.csv", index=False)
    code = (folder / "report.txt").read_text("utf-8").partition("in its folder:")[2]
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec(code, names)
    predicted = names["model"].predict(names["rows"])
    assert list(predicted) == pytest.approx(expected.prediction.tolist())


@pytest.mark.parametrize(("delimiter", "decimal"), [",.", ";,"])
def test_scored_rows_are_written_as_pandas_would(delimiter, decimal):
    table = pd.DataFrame(
        {
            "amount": [1.5, None, 1e-7, 1 / 3, 1.5],
            "count": [1, 2, 3, 2, 1],
            "day": pd.to_datetime(["2024-01-31", None, *["2024-02-01"] * 3]),
            "moment": pd.date_range("2024", periods=5, freq="7h"),
            "member": pd.array([True, None, False, True, True]),
            "a; b, c": ['say "hi"', None, "x,y;z", "two\nlines", "1.5"],
        }
    )
    table.attrs["delimiter"] = delimiter
    assert as_csv(table) == table.to_csv(
        index=False, sep=delimiter, decimal=decimal, lineterminator="\n"
    )


def test_a_year_and_a_month_serve_from_the_file_to_its_predictions(tmp_path):
    months = pd.date_range("2010", periods=120, freq="MS")
    table = signal(120).assign(year=months.year, month=months.month)
    names = run_on(table, tmp_path, NEW_ROWS=str(tmp_path / "table.csv"))
    assert names["headline"].endswith("on later rows.") and len(names["scored"]) == 120
