"""What the study decides, and the splits that follow from it."""

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import GridSearchCV, cross_validate

import fitbook as fb
from fitbook.own_data import ForwardSplit, TableError, plan_study
from tests.own_data.tables import branches, noise, signal, visits
from tools.bench.sample_table import write_sample_table

pytestmark = pytest.mark.filterwarnings("error")


def said(study):
    return " ".join(study.decisions + study.worries)


def cases(table, **settings):
    return [case.rows for case in plan_study(table, "y", **settings).cases]


KNOWN, NEW = "rows with a known 'who'", "rows with a new 'who'"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [KNOWN, NEW]),
        ({"group": "who"}, [NEW]),
        ({"keep": "who"}, [KNOWN]),
        ({"leave_out": "who"}, [NEW]),
    ],
)
def test_groups_are_found_by_their_targets(settings, expected):
    assert cases(visits(), **settings) == expected


def test_a_measurement_can_mark_the_groups():
    table = visits().assign(who=lambda table: np.sqrt(table.who))
    study = plan_study(table, "y")
    assert [case.rows for case in study.cases] == [KNOWN, NEW]
    assert "who" in study.cases[1].X


def test_names_decide_nothing():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "patient": random.integers(20, 60, 400),
            "order id": random.choice(900, 400, replace=False),
        }
    )
    study = plan_study(table.assign(y=table.patient + noise(400).y), "y")
    assert list(study.X) == list(table) and study.cases[0].group is None


def test_no_split_parts_a_group_or_reads_a_test_row():
    known, new = plan_study(visits(), "y").cases
    who = visits().who.to_numpy()
    for fit, held in new.folds + new.final:
        assert not set(who[fit]) & set(who[held])
    for fit, held in known.folds + known.final:
        assert set(who[held]) <= set(who[fit])
    for case in known, new:
        assert not np.isin(np.concatenate(sum(case.folds, ())), case.test).any()


def test_groups_and_times_are_kept_apart_at_once():
    table = branches().sample(frac=1, random_state=0, ignore_index=True)
    known, new = plan_study(table, "y").cases
    for case in known, new:
        rows = table.loc[case.X.index]
        for fit, held in case.folds + case.final:
            assert rows.week.iloc[fit].max() < rows.week.iloc[held].min()
            assert (
                rows.branch.iloc[held].isin(rows.branch.iloc[fit]).all() == case.known
            )


def test_time_settings():
    table = noise().assign(day=pd.date_range("2024-01-01", periods=200))
    assert cases(table) == cases(table, leave_out="day") == ["later rows"]
    assert cases(table, keep="day") == ["new rows"]
    table = noise().assign(year=np.tile(range(2001, 2021), 10))
    assert "ordered in time by 'year'" in said(plan_study(table, "y"))
    assert cases(table, time="year") == ["later rows"]


def test_a_series_without_dates_is_split_by_its_order_but_a_sorted_file_is_not():
    assert cases(noise(60).cumsum()) == ["later rows"]
    assert cases(noise(60).cumsum(), keep="y") == ["new rows"]
    assert cases(noise().sort_values("y")) == ["new rows"]
    assert cases(noise().eval("y = 5 * a + y").sort_values("a")) == ["new rows"]


@pytest.mark.parametrize("form", ["%m", "%B"])
def test_a_year_and_a_month_make_a_date(form):
    months = pd.date_range("2010", periods=120, freq="MS")
    month = months.month if form == "%m" else months.strftime(form)
    season = noise(12).a.to_numpy()[months.month - 1]
    table = noise(120).assign(
        year=months.year, month=month, y=lambda t: season + t.y / 9
    )
    [case] = plan_study(table.sample(frac=1, random_state=0), "y").cases
    assert case.rows == "later rows" and list(case.time) == list(months)


def test_a_file_sorted_by_two_features_is_no_series():
    table = noise(400).eval("c = c > 0").eval("y = 5 * a + 5 * c + y")
    assert cases(table.sort_values(["c", "a"])) == ["new rows"]


def test_subjects_that_grow_more_than_they_differ():
    who, age = np.repeat(range(30), 6), np.tile(range(6), 30)
    y = 6 * age + noise(30).a.to_numpy()[who] + noise(180).y / 3
    assert cases(pd.DataFrame({"who": who, "age": age, "y": y})) == [KNOWN, NEW]


def test_a_new_subject_is_tested_from_its_first_row():
    table = visits(12, 60).astype({"who": str})
    table["y"] = (
        9 * table.y.groupby(table.who).transform("mean")
        + noise(720, 2).y.groupby(table.who).cumsum()
    )
    assert cases(table) == ["later " + KNOWN, NEW]


def test_equal_measurements_need_more_in_common_than_equal_codes():
    table = visits(100, 20)[["who", "y"]]
    table["y"] += 3 * noise(2000, 2).y
    assert cases(table) == [KNOWN, NEW]
    assert cases(table.assign(who=np.sqrt(table.who))) == ["new rows"]


def test_copies_stay_together_unless_they_are_separate_cases():
    table = pd.concat([noise(70)] * 3).sort_values("y")
    table = table.assign(n=range(210), ref=[f"R{n}" for n in range(210)], same=1)
    [case] = plan_study(table, "y").cases
    assert list(case.X) == ["a", "b", "c"] and len(case.X) == 210
    assert not case.X.a.iloc[case.test].isin(case.X.a.iloc[case.train]).any()
    case = plan_study(table, "y", keep_repeats=True, keep=["n", "ref", "same"]).cases[0]
    assert case.X.shape[1] == 6
    assert case.X.a.iloc[case.test].isin(case.X.a.iloc[case.train]).any()


def test_copies_in_other_groups_are_not_tested():
    table = pd.concat([noise(), noise()[:90]]).assign(site=np.arange(290) % 29)
    [case] = plan_study(table, "y", group="site").cases
    assert not case.X.a.iloc[case.test].isin(case.X.a.iloc[case.train]).any()


def test_rows_without_a_group_are_set_aside():
    study = plan_study(
        visits().assign(who=lambda t: t.who.where(t.index >= 40)), "y", group="who"
    )
    assert "Set aside 40 rows with no 'who'" in said(study)


def test_a_row_for_each_country_and_year_is_a_series():
    table = noise().assign(
        year=np.tile(range(2001, 2021), 10), land=np.repeat([*"ABCDEFGHIJ"], 20)
    )
    assert cases(table) == ["later rows"]


def test_rows_that_are_equal_by_chance_are_separate():
    assert plan_study(noise() > 0, "y").cases[0].together.max() == 199


def test_a_plain_table_keeps_its_columns_and_a_plain_split():
    table = pd.read_csv(fb.table_path("credit")).rename(columns={"status": "y"})
    assert cases(table) == ["new rows"]
    assert plan_study(table, "y").X.shape[1] == table.shape[1] - 1


def test_task():
    table = noise().assign(y=np.random.default_rng(0).integers(1, 6, 200))
    assert plan_study(table, "y").classifying
    assert not plan_study(table, "y", task="regression").classifying
    table.loc[0, "y"] = 6
    assert not plan_study(table, "y").classifying
    assert plan_study(table, "y", task="classification").classifying


def test_counts_and_long_tails_are_skewed():
    assert plan_study(np.exp(noise()), "y").skewed
    assert not plan_study(noise() + 9, "y").skewed
    counts = np.random.default_rng(0).poisson(3, 200)
    assert plan_study(noise().assign(y=counts), "y", task="regression").skewed


def test_codes_for_missing_are_asked_about_and_never_predicted():
    table = signal()
    table.loc[:9, "a"], table.loc[:4, "y"] = -999, -200
    study = plan_study(table, "y")
    assert "missing={'a': -999}" in said(study) and "Does -200" in said(study)
    assert len(study.y) == 195
    assert len(plan_study(table, "y", keep="y").y) == 200


def test_impossible_zeros_are_asked_about_and_ordinary_ones_are_not():
    table = noise().eval("pulse = 70 + 12 * a").eval("debt = exp(b)")
    table.loc[:7, ["pulse", "debt"]] = 0
    assert "missing={'pulse': 0}" in said(plan_study(table, "y"))


def test_letter_case_does_not_make_new_classes_or_levels():
    clean = noise().assign(
        y=["yes", "no"] * 100, town=["San Remo"] * 120 + ["Oslo"] * 80
    )
    typed = clean.copy()
    typed.loc[:19, "y"], typed.loc[:9, "town"] = clean.y.str.upper(), "san_remo"
    study, expected = plan_study(typed, "y"), plan_study(clean, "y")
    assert study.X.equals(expected.X) and study.y.equals(expected.y)
    assert plan_study(typed, "y", keep="town").X.town.nunique() == 3


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (
            noise().assign(chart=np.repeat(range(40), 5) * 7919 + 100_003),
            "text=['chart']",
        ),
        (noise().assign(y=[*noise(199).y, 1234.5]), "reaches 1,234.5"),
        (noise().assign(y=["x"] * 185 + ["z"] * 12 + ["w"] * 3), "Rare classes: 'z'"),
        (noise().assign(y=["x"] * 185 + ["z"] * 12 + ["w"] * 3), "Set aside 3 rows"),
        (noise().assign(c=noise().c.where(noise().a > 1)), "More than half"),
    ],
)
def test_questions(table, words):
    assert words in said(plan_study(table, "y"))
    assert not plan_study(noise(), "y").worries


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        (noise().rename(columns={"y": "price"}), {"target": "prize"}, "mean 'price'"),
        (noise().assign(y=3), {}, "is constant"),
        (noise(12), {}, "Too few rows: 12"),
        (noise(), {"leave_out": ["a", "b", "c"]}, "No column is left"),
        (noise().assign(g=[1, 2] * 100), {"group": "g"}, "takes 5 groups"),
        (noise().assign(t=["x", "z"] * 100), {"time": "t"}, "needs dates"),
        (noise(), {"task": "classification"}, "too many classes"),
        (noise(), {"costs": {"x": 2}}, "COSTS is for classes"),
        (noise().eval("y = y > 0"), {"costs": {"Ture": 2}}, "mean 'True'"),
        (noise().eval("y = y > 0"), {"costs": {True: -2}}, "above 0"),
        (noise().eval("y = y > 0"), {"costs": (5, 1)}, "such as"),
    ],
)
def test_one_clear_message(table, settings, message):
    with pytest.raises(TableError, match=message):
        plan_study(table, **{"target": "y"} | settings)


@pytest.mark.parametrize("time", [None, "week"])
@pytest.mark.parametrize("routing", [False, True])
def test_forward_split_is_a_scikit_learn_splitter(time, routing):
    table = branches().sample(frac=1, random_state=0)
    search = clone(GridSearchCV(DummyRegressor(), {}, cv=ForwardSplit(3, time=time)))
    groups = {"groups": table.branch}
    with config_context(enable_metadata_routing=routing):
        assert search.fit(table, table.y, **groups).n_splits_ == 3
        options = {"params": groups} if routing else groups
        found = cross_validate(
            DummyRegressor(),
            table,
            table.y,
            cv=search.cv,
            return_indices=True,
            **options,
        )
    for fit, held in zip(*found["indices"].values()):
        assert table.week.iloc[fit].max() < table.week.iloc[held].min()
        assert not set(table.branch.iloc[fit]) & set(table.branch.iloc[held])


def test_the_benchmarks_text_column_reaches_the_models(tmp_path):
    target = write_sample_table(tmp_path / "table.csv", 1_000, 8)
    X = plan_study(fb.read_table(tmp_path / "table.csv"), target).X
    assert X.shape == (1_000, 7) and X.town.nunique() == 50
