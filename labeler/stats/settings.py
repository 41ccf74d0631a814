"""Every hand-set number that can change a figure, a pick or a stop. `docs/method.md` uses the same names."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # Raise this with any change, here or in a formula, that can move a figure. It is stored with each signed result.
    version: int = 2

    # Cells.
    bands: int = 8
    rows_per_band: int = 20  # a small block gets fewer bands
    earned_odds: float = 4.6  # log-odds further than this past the base rate are squeezed, since few scores earn them
    plain_blend: float = 1.5  # the head start, in log evidence, of the score alone and of the average of all

    # BC's prior, in log-odds: the mean slope, then standard deviations.
    slope: float = 0.8
    common_slope: float = 0.4
    level: float = 1.0  # of the common level, of each side's and of each group's
    group_slope: float = 0.1
    jitter: float = 0.2  # of each block and of each cell

    # BB, and the guard that it puts on BC.
    pooled_labels: float = 0.5  # what a block's variance counts for in each of its cells
    guard: float = 1.75  # BB's interval, with tails this many times as large, is always inside the answer
    leash: float = 0.5  # and with tails this many times as large, it is always around it

    # Picking and stopping.
    surprises: float = 2.0  # this many surprising labels, or errors, in one place must not use up a gap's slack
    blind_spots: float = 3.0  # the same for a judge's errors and those under an expert, which all may share
    least_labels: int = 5  # in each block that a gap rests on; and checks, for each answer in it
    heavy_tail: float = 1.08  # z standard deviations may exceed the slack by this factor at a stop
    out_of_reach: float = 0.25  # a target is given up when what labels cannot remove leaves only this share of it
    typical_gap: float = 0.1  # the size of gap for which the allowance for repeated verdicts costs least

    # Wrong answers: prior error rates, then standard deviations in log-odds.
    slip_rate: float = 0.02  # against other people
    miss_rate: float = 0.06  # against an expert, and a judge's
    common_care: float = 0.5  # of the factor on all that the answers add to the score
    own_care: float = 1.2  # of each annotator, each group, and each answer in each block
    surprising: float = 0.2  # one person alone is asked again for an answer that had less than this chance,
    heavy: float = 0.08  # if it moves a gap by this share of its slack
    expert_price: float = 5.0  # of an expert's answer, in first answers
    judge_price: float = 100.0  # of a person's answer, in a judge's

    # The forecast.
    unexplained: float = 0.4  # before any label, a score is expected to leave this share of the truth's variance
    luck: float = 0.27  # the standard deviation of the logarithm of a cost, were the rates known


SETTINGS = Settings()
