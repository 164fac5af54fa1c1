"""The verdict, on tables whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer

import fitbook as fb
from fitbook import own_data as own
from fitbook.own_data.judging.preparation import Preparation
from fitbook.own_data.judging.skill import _independent_periods
from tests.own_data.tables import (
    BETTER,
    NO_BETTER,
    TOO_GOOD,
    branches,
    judged,
    noise,
    signal,
    visits,
)

pytestmark = pytest.mark.filterwarnings("error")


def test_signal_and_noise():
    assert judged(signal()).headline == BETTER + "guessing the mean, on new rows."
    assert judged(noise(), boost=True).headline.startswith(
        NO_BETTER + "guessing the mean"
    )


@pytest.mark.parametrize("scale", [1e-9, 1e12])
def test_the_targets_unit_does_not_matter(scale):
    scaled = judged(signal().eval(f"y = y * {scale}"), boost=True)
    plain = judged(signal(), boost=True)
    assert scaled.trial.skill.value == pytest.approx(plain.trial.skill.value, abs=0.02)


@pytest.mark.parametrize("count", [3, 20])
def test_a_forecast_must_beat_each_branchs_own_average(count):
    run = judged(branches(count), boost=True)
    assert run.headline.startswith(NO_BETTER)
    assert run.trial.opponent.endswith("average for each 'branch'")


@pytest.mark.parametrize(
    ("step", "rows", "period", "opponent"),
    [
        ("MS", 96, 12, "the same month last year"),
        ("D", 200, 7, "the same weekday the week before"),
        ("h", 150, 24, "the same hour the day before"),
    ],
)
def test_a_forecast_must_beat_the_season_before(step, rows, period, opponent):
    season = np.resize(noise(period).a, rows)
    y = (9 + 2 * season) * np.linspace(1, 1.6, rows) + noise(rows).y / 20
    table = pd.DataFrame(
        {"when": pd.date_range("2016", periods=rows, freq=step), "y": y}
    )
    assert judged(table).trial.opponent == opponent


def test_leaving_out_the_label_does_not_hide_the_rule():
    run = judged(branches(6), boost=True, leave_out=["branch", "week"])
    assert run.headline.startswith(NO_BETTER) and "'branch'" in run.trial.opponent


def test_a_few_undated_branches_are_a_rule_too():
    table = branches(5).drop(columns="week").sample(frac=1, random_state=0)
    assert judged(table).headline.startswith(
        NO_BETTER + "the average for each 'branch'"
    )


def test_a_target_that_is_mostly_zero():
    table = noise().assign(y=[0.0] * 194 + [310, 95.5, 40, 770, 18, 1200])
    assert judged(table, boost=True).headline.startswith(NO_BETTER)


def test_random_walks_seldom_pass():
    runs = [judged(noise(80, seed).cumsum()) for seed in range(20)]
    assert sum(run.trial.passed for run in runs) <= 1
    assert "the last value" in [run.trial.opponent for run in runs]


def test_recognizing_a_person_is_no_skill():
    headline = judged(visits(), boost=True).headline
    assert headline.startswith(NO_BETTER + "the average for each 'who'")
    assert "no better than guessing the mean, on rows with a new 'who'" in headline


def test_the_headline_says_which_case_passed():
    table = visits(40, 25)
    table["y"] = 4 * table.y + 2 * table.c * noise(40, 5).a.to_numpy()[table.who].clip(
        0
    )
    table["y"] += 30 * noise(40, 6).a.to_numpy()[table.who]
    headline = judged(table.assign(y=table.y + table.c)).headline
    assert headline.startswith(
        BETTER + "the average for each 'who', on rows with a known"
    )
    assert (
        "; but no better than guessing the mean, on rows with a new 'who'" in headline
    )


def test_a_trait_of_the_group_does_not_mislead_the_encoder_or_the_screen():
    table = visits(400, 6)
    wards = np.random.default_rng(0).integers(250, size=400)
    table = table.assign(
        ward=[f"W{n}" for n in wards[table.who]], y=1.5 * table.y + table.c
    )
    run = judged(table, boost=True, group="who")
    assert run.headline.startswith(BETTER) and run.trial.skill.value > 0.2
    assert run.leaks.alone.index[0] == "c" and run.leaks.alone["ward"] < 0.02


def test_a_level_is_encoded_from_earlier_rows_only():
    [case] = own.plan_study(branches(), "y", keep="branch").cases
    rows = np.arange(len(case.X))
    before = Preparation().fit_transform(case, rows)[:, -1]
    case.target.answers.flags.writeable = True
    late = case.target.answers[-100:]
    late[:] = late[::-1].copy()
    after = Preparation().fit_transform(case, rows)[:, -1]
    assert before.std() > 0.5 and after == pytest.approx(before)


def test_free_text_is_modeled_and_copies_of_it_are_no_skill():
    random = np.random.default_rng(0)
    words = random.integers(150, size=(900, 8))
    texts = [" ".join(f"word{n}" for n in row) for row in words]
    table = pd.DataFrame({"review": texts, "y": (words < 12).any(axis=1)})
    assert judged(table).trial.skill.low > 0.3
    table["y"] = random.random(900) < 0.5
    assert judged(pd.concat([table, table[:200]])).headline.startswith(NO_BETTER)


AMOUNTS = np.exp(noise(400, 3) / 2).mul(20).round(2).assign(d=noise(400, 4).a.abs() / 9)


@pytest.mark.parametrize(
    ("table", "names"),
    [
        (signal().eval("leak = 1.2 * y"), ["leak"]),
        (signal().eval("leak = exp(3 * y)"), ["leak"]),
        (signal().eval("leak = y - c"), ["c", "leak"]),
        (
            AMOUNTS.eval("y = a + b + c").round({"a": 0, "b": 0, "c": 0, "y": 0}),
            ["a", "b", "c"],
        ),
        (AMOUNTS.eval("y = a * b * (1 - d)").round(2), ["a", "b", "d"]),
        (AMOUNTS.eval("y = (a - b) / a"), ["a", "b"]),
        (
            AMOUNTS.eval("y = a + b")
            .assign(a=AMOUNTS.a.where(AMOUNTS.c > 10))
            .mask(noise(400, 9) > 1.3),
            ["a", "b"],
        ),
        (
            noise(600)
            .eval("y = y > 0")
            .assign(why=lambda t: "R" + (t.index % 9 + 9 * t.y).astype(str)),
            ["why"],
        ),
        (
            noise()
            .eval("y = y > -1")
            .assign(
                paid=lambda t: pd.Series(pd.date_range("2024", periods=200)).where(t.y)
            ),
            ["paid"],
        ),
        (AMOUNTS.eval("y = a * b + c"), ["a", "b", "c"]),
        (AMOUNTS.assign(y=AMOUNTS[["a", "b", "c"]].max(axis=1)), ["a", "b", "c"]),
        (AMOUNTS.assign(y=AMOUNTS[["a", "b"]].min(axis=1)), ["a", "b"]),
        (
            signal(400).assign(grade=lambda t: pd.qcut(t.y, 4, [*"DCBA"]).astype(str)),
            ["grade"],
        ),
        (noise(900).eval("y = a > 1 or b < -0.8"), ["a", "b"]),
        (AMOUNTS.eval("y = a / b ** 2"), ["a", "b"]),
        (AMOUNTS.eval("y = a + b + 90 * (index % 15 == 0)"), ["a", "b"]),
        (AMOUNTS.eval("y = a + b + c > 66"), ["a", "b", "c"]),
        (noise().eval("y = y > 0").assign(c=lambda t: t.c.where(t.y)), ["c"]),
        (
            (noise(900) > 1.5)
            .eval("y = a | b | c | (y & (index % 9 == 0))")
            .assign(d=noise(900, 1).a),
            ["a", "b", "c"],
        ),
    ],
)
def test_columns_that_give_the_target_away(table, names):
    run = judged(table)
    assert run.leaks.found == names == run.leaks.left_out
    assert run.headline.startswith(f"{TOO_GOOD}with {own.listed(names)},")
    assert not set(names) & set(run.trial.predictor.blend.columns_)
    assert judged(table, keep=names).headline.startswith(BETTER)


def test_a_leak_is_named_even_if_nothing_else_is_left():
    assert judged(noise().eval("y = a + b + c")).headline.startswith(TOO_GOOD)


def test_some_of_the_parts_raise_a_question():
    run = judged(AMOUNTS.assign(y=AMOUNTS.a + AMOUNTS.b + AMOUNTS.y / 2))
    assert not run.leaks.found and "may be a part of the target" in run.leaks.worries[0]


def test_a_small_unrelated_column_is_no_part():
    table = AMOUNTS.assign(y=AMOUNTS.a + AMOUNTS.b + AMOUNTS.y / 2, d=4 + AMOUNTS.d)
    [worry] = own.find_leaks(own.plan_study(table, "y")).worries
    assert "'a'" in worry and "'d'" not in worry


def slow_series():
    y = noise(600).y.cumsum() + np.arange(600)
    return pd.DataFrame(
        {"day": pd.date_range("2020", periods=600), "before": y.shift(), "y": y}
    )


def test_a_feature_that_holds_the_last_value_is_the_rule_to_beat():
    y = noise(400).y.cumsum()
    table = pd.DataFrame(
        {"day": pd.date_range("2020", periods=400), "before": y.shift(), "y": y}
    )
    assert judged(table).headline.startswith(
        NO_BETTER + "the earlier value in 'before'"
    )


@pytest.mark.parametrize(
    "table",
    [
        noise(600).eval("y = a + b + c + y / 6"),
        np.exp(noise(600).eval("y = 1.3 * a + y / 5")),
        noise(600).eval("y = a + b + y / 3 > 0"),
        slow_series(),
        noise(200).eval("y = 12 * a + y"),
        noise(600).eval("big = a > 0").eval("y = y + 9 * big"),
        noise(9000).eval("y = y + a / 3 > -2.2").round(),
        fb.load_penguins().rename(columns={"species": "y"}),
        fb.load_iris().rename(columns={"species": "y"}),
        load_breast_cancer(as_frame=True).frame.rename(columns={"target": "y"}),
    ],
)
def test_honest_strong_features_are_no_leak(table):
    assert not own.find_leaks(own.plan_study(table, "y")).found


def test_costs_move_the_threshold_and_lower_the_cost():
    table = noise(3000).eval("y = a + y > 1.5")
    plain, costly = judged(table).trial, judged(table, costs={True: 8}).trial

    def cost(trial):
        wrong = trial.answers.prediction != trial.actual
        return (wrong * np.where(trial.actual == "True", 8, 1)).mean()

    assert cost(costly) < 0.8 * cost(plain)
    assert costly.predictor.leanings[0] == pytest.approx(1 / 9, abs=0.07)
    assert "above a probability of 0." in own.mistakes(costly, [1, 8])[0]


def test_costs_for_several_classes():
    table = signal(600).assign(
        y=lambda table: pd.qcut(table.y, 3, [*"lmh"]).astype(str)
    )
    picks = [
        (judged(table, costs=c).trial.answers.prediction == "m").mean()
        for c in [None, {"M": 9}]
    ]
    assert picks[1] > picks[0] + 0.15


def test_errors_that_grow_are_not_taken_for_one_long_error():
    [case] = own.plan_study(branches(weeks=15), "y", keep="branch").cases
    week = pd.factorize(case.time.iloc[case.test])[0]
    lasting = noise(20).a.to_numpy()[case.series(case.test)]
    misses = 2.0**week * (lasting + noise(len(week), 1).a.to_numpy())
    assert _independent_periods(case, misses[:, None]) >= 3


def panel(seed, slope):
    """Each of 60 states keeps a level of its own, which the feature partly explains."""
    state, year = np.repeat(range(60), 20), np.tile(range(2001, 2021), 60)
    levels, jitter = noise(60, seed).iloc[state].reset_index(), noise(1200, seed) / 20
    return pd.DataFrame(
        {
            "state": state.astype(str),
            "year": year,
            "a": levels.a + jitter.a,
            "y": slope * levels.a + levels.y + jitter.y,
        }
    )


def test_a_new_groups_lasting_offset_is_not_one_long_period():
    assert judged(panel(0, 3), group="state").headline.startswith(BETTER)
    idle = [judged(panel(seed, 0), group="state") for seed in range(8)]
    assert not any(run.trial.passed for run in idle)


def test_a_column_that_is_computed_from_a_leak_goes_with_it():
    table = np.exp(noise(900) / 2).rename(columns={"a": "income", "b": "spent"})
    table["y"] = table.y > 0.7
    table["spent"] *= 50 * (table.y & (table.index % 40 > 0))
    table["share"] = (table.spent + 0.01) / table.income
    assert own.find_leaks(own.plan_study(table, "y")).found == ["spent", "share"]


def test_an_honest_strong_feature_does_not_go_with_a_leak():
    table = noise(600).eval("y = a + y / 4").eval("leak = 2 * y")
    assert own.find_leaks(own.plan_study(table, "y")).found == ["leak"]


def test_a_strong_feature_is_followed_into_a_larger_group():
    table = branches(12)
    table["y"] *= np.where(table.branch == 104, 12, 1)
    table["takings"] = table.y * np.exp(noise(len(table), 2).a / 9)
    leaks = own.find_leaks(own.plan_study(table, "y", group="branch", keep="week"))
    assert (
        not leaks.found
        and "'takings' predicts the target very well" in leaks.worries[0]
    )
