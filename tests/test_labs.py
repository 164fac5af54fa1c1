import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, brier_score_loss, r2_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    LeaveOneGroupOut,
    cross_val_predict,
)
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import fitbook as fb
from fitbook import exercises, labs
from fitbook.exercises import RIGHT, UNANSWERED, WRONG

X = ["size", "age"]
LINE = LinearRegression()
HONEST = 0.8  # the MAE of noise with a standard deviation of 1


def mae(actual, predicted):
    return np.abs(actual.to_numpy() - predicted).mean()


def make_table(seed=0, copies=1, count=600):
    rng = np.random.default_rng(seed)
    size, age, noise = np.repeat(rng.normal(size=(3, count // copies)), copies, axis=1)
    price = 3 * size + age + noise
    columns = {"size": size, "age": age, "fee": price / 10, "price": price}
    return pd.DataFrame(columns).assign(
        house=np.arange(count) // copies, day=np.arange(count) // 3
    )


def make_lab(table=None, **changes):
    options = {
        "target": "price",
        "seed": 0,
        "metric": mae,
        "name": "MAE",
        "higher_is_better": False,
        "baseline": (DummyRegressor(), X),
        "reference": (LINE, X),
        "share": 0.9,
        "gap_hint": "Mind the gap.",
        "weak_hint": "Try harder.",
    }
    return fb.Lab(make_table() if table is None else table, **options | changes)


def make_class_lab(**changes):
    table = make_table().assign(price=lambda t: np.where(t.price > 0, "high", "low"))
    options = {
        "metric": accuracy_score,
        "name": "Accuracy",
        "higher_is_better": True,
        "baseline": (DummyClassifier(), X),
        "reference": (LogisticRegression(), X),
    }
    return make_lab(table, **options | changes)


def spied(lab, columns):
    """The rows that a reader's function is given."""
    seen = []

    def predict(rows, new_rows):
        seen.extend([rows, new_rows])
        return np.zeros(len(new_rows))

    lab.judge(predict, columns, 1)
    return seen[:2]


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(labs.lab, "RESAMPLES", 40)
    monkeypatch.setattr(exercises, "_keys", {})


@pytest.fixture
def lab():
    return make_lab()


def test_a_good_model_with_an_honest_estimate_passes(capsys):
    fb.answer_key(1)(lambda: make_lab())
    fb.check(1, LINE, X, HONEST)
    said, (result,) = capsys.readouterr().out, fb.lab_results()
    assert said.startswith(RIGHT) and result.passes
    for figure in result.score, result.baseline, HONEST, result.gap, result.margin:
        assert f"{figure:.3f}" in said
    assert len(fb.lab_rows()) == 420


def test_a_weak_model_fails_however_honest(lab):
    said = lab.feedback((LINE, ["size"], 1.13))
    assert said.startswith(f"{WRONG} Your model is not good enough, but")
    assert "Try harder." in said and "Mind the gap." not in said


def test_the_baseline_never_passes():
    lab = make_lab(reference=(DummyRegressor(), X))
    assert not lab.judge(DummyRegressor(), X, 2.6).is_good


def test_the_reference_may_be_a_perfect_score():
    result = make_lab(reference=0, share=0.25).judge(LINE, X, HONEST)
    assert result.needed == pytest.approx(0.75 * result.baseline)


@pytest.mark.parametrize(("expected", "words"), [(0.3, "worse"), (1.5, "better")])
def test_a_wrong_estimate_fails_a_good_model(lab, expected, words):
    said = lab.feedback((LINE, X, expected))
    assert said.startswith(f"{WRONG} Your model is good enough, but it scores {words}")
    assert ("Mind the gap." in said) == (words == "worse")


@pytest.mark.parametrize("split", [{}, {"groups": "house"}, {"time": "day"}])
def test_an_honest_reader_passes_under_nearly_every_seed(split):
    passed = 0
    for seed in range(25):
        lab = make_lab(make_table(seed, 4 if split else 1), seed=seed, **split)
        rows = lab.rows()
        train, check = rows[: len(rows) * 3 // 4], rows[len(rows) * 3 // 4 :]
        model = LinearRegression().fit(train[X], train.price)
        passed += lab.judge(model, X, mae(check.price, model.predict(check[X]))).passes
    assert passed >= 24


@pytest.mark.parametrize("split", [{}, {"groups": "house"}, {"time": "day"}])
def test_a_model_may_gain_from_the_rows_that_she_tested_it_on(split):
    lab = make_lab(**split)
    everything = len(lab.rows())

    def hungry(rows, new_rows):
        truth = 3 * new_rows["size"] + new_rows["age"]
        return truth + 2 * (len(rows) < everything)

    assert lab.judge(hungry, X, 2).passes
    assert not lab.judge(hungry, X, 3).is_close
    assert not lab.judge(hungry, X, 0.2).is_close
    assert not lab.judge(LINE, X, 2).is_close


def test_the_margin_allows_for_an_extreme_row_of_hers(lab):
    table = make_table()
    table.loc[lab.rows().house[0], "price"] += 100
    plain, extreme = (each.judge(LINE, X, HONEST) for each in (lab, make_lab(table)))
    assert extreme.margin > 3 * plain.margin


def test_groups_split_carelessly_show_as_a_gap():
    lab = make_lab(make_table(copies=4), groups="house", validated_on=1)
    rows, model = lab.rows(), KNeighborsRegressor(1)

    def judged(folds, **groups):
        predicted = cross_val_predict(model, rows[X], rows.price, cv=folds, **groups)
        return lab.judge(model, X, mae(rows.price, predicted))

    assert not judged(KFold(shuffle=True, random_state=0)).is_close
    assert judged(GroupKFold(), groups=rows.house).is_close


def make_few_groups(seed=0, sign=1):
    """Fifteen streets, each with its own level of prices."""
    rng, street = np.random.default_rng(seed), np.arange(600) % 15
    table = make_table(seed).assign(street=street)
    table["price"] += 2 * rng.permutation(np.linspace(-1, 1, 15))[street]
    return make_lab(
        table,
        seed=seed,
        groups="street",
        validated_on=1,
        metric=lambda actual, predicted: sign * mae(actual, predicted),
        higher_is_better=sign < 0,
        share=0.5,
        drift=0.5,  # so wide a margin that it catches nobody
    )


def by_street(rows, new_rows):
    def line(table):
        return 3 * table["size"] + table.age

    premium = (rows.price - line(rows)).groupby(rows.street).mean()
    return line(new_rows) + new_rows.street.map(premium).fillna(0)


def cross_validated(rows, folds, groups=None):
    parts = [(rows.iloc[a], rows.iloc[b]) for a, b in folds.split(rows, None, groups)]
    return np.mean([mae(held.price, by_street(rest, held)) for rest, held in parts])


STREETS = [*X, "street"]
SHUFFLED = KFold(shuffle=True, random_state=0)


@pytest.mark.parametrize("sign", [1, -1])
def test_split_groups_are_turned_down_inside_the_margin(sign):
    lab = make_few_groups(sign=sign)
    careless = sign * cross_validated(lab.rows(), SHUFFLED)
    said, (result,) = lab.feedback((by_street, STREETS, careless)), lab.results
    assert result.is_good and result.is_close and not result.passes
    assert said.startswith(f"{WRONG} Your model is good enough, but your estimate")
    assert f"Groups whole  {result.flattery.whole:.3f}" in said
    assert f"Groups split  {result.flattery.split:.3f}" in said
    assert "Mind the gap." in said
    honest = cross_validated(lab.rows(), LeaveOneGroupOut(), lab.rows().street)
    assert result.flattery.whole == pytest.approx(sign * honest)
    assert result.flattery.split == pytest.approx(careless, abs=0.03)


def test_few_groups_still_part_the_careless_from_the_honest():
    passed = np.zeros(4)
    for seed in range(10):
        lab = make_few_groups(seed)
        rows, one = lab.rows(), GroupShuffleSplit(1, test_size=0.25, random_state=seed)
        estimates = [cross_validated(rows, SHUFFLED)] + [
            cross_validated(rows, folds, rows.street)
            for folds in (GroupKFold(), LeaveOneGroupOut(), one)
        ]
        passed += [lab.judge(by_street, STREETS, each).passes for each in estimates]
    assert passed[0] <= 1 and passed[1:].min() >= 9


def test_groups_that_do_not_matter_turn_nobody_down():
    for seed in range(10):
        lab = make_lab(make_table(seed), seed=seed, groups="day", validated_on=1)
        assert lab.judge(LINE, X, 0.5).flattery is None


def test_an_estimate_that_the_unseen_rows_bear_out_is_not_turned_down():
    table = make_few_groups().rows()
    hers = make_lab(table, groups="street").rows().street
    table["price"] = table.price.where(
        table.street.isin(hers), 3 * table["size"] + table.age
    )
    lab = make_lab(table, groups="street", validated_on=1)
    assert lab.judge(by_street, STREETS, -0.1).flattery
    assert not lab.judge(by_street, STREETS, HONEST).flattery


def test_a_model_that_needs_all_her_groups_is_left_to_the_margin():
    search = GridSearchCV(Ridge(), {"alpha": [1]}, cv=GroupKFold(11))
    lab = make_few_groups()
    assert lab.rows().street.nunique() == 11
    assert lab.judge(search, X, lab.judge(LINE, X, 1).score - 0.1).passes


def test_the_margin_allows_for_her_groups_when_the_unseen_ones_are_alike():
    table = make_table().assign(street=np.arange(600) % 15)
    hard = make_lab(table, groups="street").rows().street.unique()[:4]
    table["price"] += 4 * table.street.isin(hard)
    lab = make_lab(table, groups="street", validated_on=1)
    honest = cross_validated(lab.rows(), LeaveOneGroupOut(), lab.rows().street)
    result = lab.judge(by_street, STREETS, honest)
    assert result.gap > 1 and result.passes


def test_the_margin_counts_groups_and_not_rows():
    table = make_table(copies=6)
    grouped = make_lab(table, groups=table.house).judge(LINE, X, HONEST)
    assert grouped.margin > 1.7 * make_lab(table).judge(LINE, X, HONEST).margin


def test_a_group_stays_on_one_side_and_the_target_is_withheld():
    rows, new = spied(make_lab(make_table(copies=4), groups="house"), ["house"])
    assert not set(rows.house) & set(new.house)
    assert list(new) == ["house"] and len(rows) + len(new) == 600


def test_the_latest_rows_are_held_out_and_the_seed_moves_them():
    table, starts = make_table().sample(frac=1, random_state=0), set()
    for seed in range(3):
        rows, new = spied(make_lab(table, time="day", seed=seed), ["day"])
        assert rows.day.is_monotonic_increasing and rows.day.max() < new.day.min()
        starts.add(new.day.min())
    assert len(starts) > 1


def test_a_late_column_shows_as_a_gap_and_is_named():
    said = make_lab(late=["fee"]).feedback((LINE, [*X, "fee"], 0.0))
    assert said.startswith(WRONG) and "worse than you expected" in said
    assert "'fee' is not yet known" in said


def test_a_late_column_never_passes():
    result = make_lab(late=["day"]).judge(LINE, [*X, "day"], HONEST)
    assert result.is_good and result.is_close and not result.passes


def test_a_row_may_not_read_its_target_from_the_next():
    def peek(rows, new_rows):
        return new_rows.before.shift(-1).fillna(0)

    table = make_table().assign(before=lambda t: t.price.shift(fill_value=0))
    lab = make_lab(table, time=table.day // 10, stand_alone=True)
    assert "leans on other unseen rows" in lab.feedback((peek, ["before"], 0))
    assert lab.judge(LINE, X, HONEST).passes


@pytest.mark.parametrize("kind", ["str", "category", "bool", "datetime64[ns]"])
def test_a_late_column_of_any_kind_gets_one_value(kind):
    table = make_table().assign(fee=lambda t: t.day.astype(kind))
    rows, new = spied(make_lab(table, late=["fee"]), ["fee"])
    assert new.fee.nunique(dropna=False) == 1 and new.fee.dtype == rows.fee.dtype


def with_a_new_column(rows, new_rows):
    rows = rows[rows["size"] < 2].assign(both=lambda t: 3 * t["size"] + t.age)
    new_rows = new_rows.assign(both=lambda t: 3 * t["size"] + t.age).sort_values("age")
    model = LinearRegression().fit(rows[["both"]], rows.price)
    return pd.Series(model.predict(new_rows[["both"]]), new_rows.index)


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(make_column_transformer((StandardScaler(), X)), Ridge()),
        make_pipeline(FunctionTransformer(lambda array: array[:, :2]), Ridge()),
        GridSearchCV(Ridge(), {"alpha": [1, 1e6]}),
        GridSearchCV(Ridge(), {"alpha": [1, 1e6]}, cv=GroupKFold()),
        with_a_new_column,
    ],
)
def test_any_form_of_model_passes(model):
    assert make_lab(groups="house").judge(model, pd.Index(X), "0.8").passes


def test_her_objects_and_the_check_leave_each_other_alone(lab):
    rows, before = lab.rows(), lab.judge(LINE, X, HONEST)
    model = LinearRegression().fit(rows[X].to_numpy()[:5], rows.price[:5])
    coefficients = model.coef_.copy()
    rows.loc[:, "price"] = 0
    for table in spied(lab, X):
        table.loc[:, "size"] = 0
    assert lab.judge(model, X, HONEST) == before
    assert (model.coef_ == coefficients).all() and not hasattr(LINE, "coef_")


def test_probabilities_are_those_of_the_last_class():
    lab = make_class_lab(
        metric=lambda actual, chance: brier_score_loss(actual == "low", chance),
        higher_is_better=False,
        predicts="probabilities",
    )
    assert lab.judge(LogisticRegression(), X, 0.07).passes
    assert "from 0 to 1" in lab.feedback((lambda _, new: new.age, X, 0.07))


def test_intervals_are_two_columns():
    def interval_score(actual, bounds):
        low, high = bounds.T
        missed = np.maximum(low - actual, 0) + np.maximum(actual - high, 0)
        return np.mean(high - low + 20 * missed)

    def around(half):
        def predict(rows, new):
            middle = 3 * new["size"] + new.age
            return middle - half, middle + half

        return predict

    options = {"baseline": (around(5), X), "reference": (around(1.64), X)}
    lab = make_lab(metric=interval_score, predicts="intervals", **options)
    assert lab.judge(around(1.7), X, 4.1).passes
    assert "low and then high" in lab.feedback((around(-1), X, 4.1))


def test_a_cost_can_look_up_other_columns():
    table = make_table().set_index(np.arange(600) + 1000)

    def cost(actual, predicted):
        assert (table.price[actual.index] == actual).all()
        return mae(actual, predicted)

    assert make_lab(table, metric=cost).judge(LINE, X, HONEST).passes


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (..., UNANSWERED),
        ((LINE, X, ...), UNANSWERED),
        ((LINE, [...], 1), UNANSWERED),
        ((lambda rows, new: ..., X, 1), UNANSWERED),
        (LINE, "three things"),
        ((LINE, X), "three things"),
        ((X, LINE, 1), "columns second"),
        ((LINE, [], 1), "columns second"),
        ((LINE, ["sise"], 1), "no column 'sise'. Did you mean 'size'?"),
        ((LINE, ["price"], 1), "'price' is the target"),
        ((LINE, ["age", "age"], 1), "twice"),
        ((LinearRegression, X, 1), "not its class"),
        ((np.zeros(3), X, 1), "model first"),
        ((lambda rows: LINE, X, 1), "predict(rows, new_rows)"),
        ((LogisticRegression(), X, 1), "gave ValueError: Unknown label type"),
        ((lambda rows, new: new["price"], X, 1), "gave KeyError: 'price'"),
        ((lambda rows, new: None, X, 1), "`return` predictions"),
        ((lambda rows, new: LINE, X, 1), "`return` predictions"),
        ((lambda rows, new: rows.age, X, 1), "yours have shape (420,)"),
        ((lambda rows, new: new.age * np.nan, X, 1), "missing"),
        ((lambda rows, new: new.age * np.inf, X, 1), "comes to inf"),
        ((lambda rows, new: ["a"] * len(new), X, 1), "have no MAE"),
        ((LINE, X, [0.8, 0.9]), "take the mean"),
        ((LINE, X, None), "one number"),
        ((LINE, X, np.nan), "one number"),
        ((LINE, X, -HONEST), "`neg_`"),
    ],
)
def test_a_mistake_is_named_and_is_no_hand_in(lab, answer, cause):
    said = lab.feedback(answer)
    assert cause in said and said.startswith((WRONG, UNANSWERED))
    assert not lab.results


def test_mistakes_with_classes_are_named():
    lab = make_class_lab()
    assert "percentage" in lab.feedback((LogisticRegression(), X, 90))
    assert lab.feedback((LogisticRegression(), X, "90%")).startswith(RIGHT)
    assert "['high', 'low']" in lab.feedback((lambda _, new: new.age > 0, X, 0.9))


def test_a_negative_r2_is_no_mistake_of_sign():
    lab = make_lab(metric=r2_score, higher_is_better=True)
    assert "better than you expected" in lab.feedback((LINE, X, -0.9))


def test_many_hand_ins_wear_the_rows_out(lab):
    said = [lab.feedback((LINE, X, HONEST)) for _ in range(4)]
    assert ["wears them out" in each for each in said] == [False, False, False, True]
    assert said[-1].startswith(RIGHT)


@pytest.mark.parametrize(
    "options",
    [
        {"groups": "house", "time": "day"},
        {"groups": np.zeros(600)},
        {"groups": np.full(600, np.nan)},
        {"unseen": 30},
        {"predicts": "proba"},
    ],
)
def test_a_lab_that_cannot_work_is_refused(options):
    with pytest.raises(ValueError):
        make_lab(**options)


def test_rows_need_the_key_to_have_run():
    with pytest.raises(LookupError, match="have not all run"):
        fb.lab_rows()


def test_require_is_silent_on_a_right_answer(capsys):
    fb.answer_key(1)(lambda: make_lab())
    fb.answer_key(2)(lambda: fb.Exercise(0.5))
    fb.require(1, LINE, X, HONEST)
    fb.require(2, 0.5)
    fb.Exercise(0.5).require(0.5)
    assert not capsys.readouterr().out


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ((1, LINE, X, 0.1), "Mind the gap"),
        ((1, ..., ..., ...), UNANSWERED),
        ((2, 1), "A hint"),
        ((2, ...), UNANSWERED),
        ((3, 1), "ZeroDivisionError"),
        ((4, lambda x: x / 0), "ZeroDivisionError"),
        ((5, 1), "no exercise 5"),
    ],
)
def test_require_raises_on_anything_else(call, cause):
    fb.answer_key(1)(lambda: make_lab())
    fb.answer_key(2)(lambda: fb.Exercise(0.5, otherwise="A hint."))
    fb.answer_key(3)(lambda: 1 / 0)
    fb.answer_key(4)(lambda: fb.Exercise(abs, cases=[(1,)]))
    with pytest.raises(AssertionError, match=cause):
        fb.require(*call)
