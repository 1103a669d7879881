import random

from signalforge_lab import faults


def test_one_fault_of_each_kind_loses_nothing(home):
    chance = random.Random(1)
    assert faults.run(home, faults.schedule(len(faults.KINDS), chance), chance) >= 1
