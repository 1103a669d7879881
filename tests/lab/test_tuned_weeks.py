import random
from collections import Counter
from statistics import fmean

import pytest

from signalforge_lab import brief_scores
from signalforge_lab.presets import weeks


def day(chance):
    shares = [brief_scores.SHARES[name] for name in weeks.SIGNS]
    wholes = {bottom: chance.randint(5, 15) for _, bottom in shares}
    return Counter(wholes | {top: chance.randint(0, wholes[bottom]) for top, bottom in shares})


@pytest.mark.parametrize("seed", range(20))
def test_the_cases_add_up_to_the_figures_and_only_a_changed_day_moves(seed):
    chance = random.Random(seed)
    before = {f"day {number}": day(chance) for number in range(7)}
    after = before | {"day 3": day(chance)}
    was, now = dict(weeks.cases(before, before)), dict(weeks.cases(before, after))
    assert [name for name in was if was[name] != now[name]] == ["day 3"]
    figures = brief_scores.figures(weeks.total(after))
    number = sum(sign * figures[name] for name, sign in weeks.SIGNS.items())
    assert fmean(now.values()) == pytest.approx(number, abs=0.003)
