"""Say in plain words what the test rows showed."""

from fitbook.own_data.judging.leaks import Leaks
from fitbook.own_data.judging.trial import Trial
from fitbook.own_data.messages import counted, listed
from fitbook.own_data.settings import VOUCH


def leading(trials: list[Trial]) -> Trial:
    """The trial that the verdict opens with: the first that passed, if any did."""
    return max(trials, key=lambda trial: trial.passed)


def verdict(trials: list[Trial], leaks: Leaks) -> list[str]:
    """A headline, and then the evidence from each trial."""
    trials = sorted(trials, key=lambda trial: not trial.passed)
    outcomes = [
        f"{'better' if trial.passed else 'no better'} than {trial.opponent}, on "
        + trial.case.rows
        for trial in trials
    ]
    joint = "; and " if trials[0].passed == trials[-1].passed else "; but "
    said = [f"Verdict: {joint.join(outcomes)}."]
    if leaks.found:
        rest = "With" if not leaks.left_out else "Without"
        gives, it = ("gives", "it") if len(leaks.found) == 1 else ("give", "them")
        said = [
            f"Verdict: too good to trust with {listed(leaks.found, 30)}, which {gives} "
            f"the answer away. {rest} {it}, the model is {joint.join(outcomes)}.",
            "A column like that is usually filled in with the target, or after it. "
            + "The scores below and the saved model do without. " * bool(leaks.left_out)
            + f"If you will really know one in time, {VOUCH}.",
        ]
    return said + [_evidence(trial, len(trials) > 1) for trial in trials]


def _evidence(trial: Trial, name_rows: bool) -> str:
    contest, skill, rows = trial.contest, trial.skill, len(trial.case.test)
    said = (
        f"On {trial.case.rows} ({rows:,} tested)"
        if name_rows
        else f"On {counted(rows, 'test row')}"
    )
    if contest.winner in contest.rules:
        return (
            f"{said}, there is no model to test. The contest went to a simple rule, "
            f"{contest.winner}, and that takes the model's place."
        )
    name = "blend" if contest.winner == "blend" else f"{contest.winner} model"
    if not trial.case.target.errors(trial.case.test, trial.opposed).any():
        return f"{said}, {trial.opponent} makes no error. Are their outcomes final?"
    if skill.value > -0.005:
        share = "over 99%" if 0.99 < skill.value < 1 else f"{skill.value:z.0%}"
        said += f", the {name} removes {share} of the squared error of {trial.opponent}"
    else:
        said += f", the {name} has more squared error than {trial.opponent}"
    said += f" (skill {skill.value:z.2f}"
    if skill.doubt:
        said += f"). These rows cannot support an interval: {skill.doubt}."
    else:
        said += f", 95% interval {_end(skill.low)} to {skill.high:z.2f})."
    if trial.opponent != (guessing := next(iter(contest.rules))):
        said += f" Against {guessing}, it scores {trial.over_guessing:z.2f}."
    if not trial.passed and skill.value > 0:
        said += " The gain may be luck; more data could settle it."
    elif trial.passed and skill.value < 0.1:
        said += " The gain is slight."
    elif trial.passed and (skill.units < 10 or rows < 30):
        said += f" It is rough: they count as just {skill.units} independent ones."
    if skill.value > 0.99:
        said += " So nearly perfect a score is rare: is every feature known in time?"
    return said


def _end(low: float) -> str:
    if low < -99:
        return "under -99"
    return f"{low:.1g}" if abs(low) < 0.01 else f"{low:.2f}"
