"""The tests of accounts.py."""

import os
import random
import re
import tomllib
import unittest
from pathlib import Path

from accounts import LOCK_AFTER, Account, weakness

EFFORT = tomllib.loads(Path("effort.toml").read_text())


class Accounts(unittest.TestCase):
    def test_the_policy_agrees_with_its_pattern(self):
        generator = random.Random(os.environ.get("SUITE_SEED", "1"))
        for _ in range(EFFORT["generated_passwords"]):
            password = "".join(generator.choices("abcde12345", k=generator.randrange(1, 14)))
            strong = re.fullmatch(r"(?=.*\d)(?=.*\D).{8,}", password)
            assert (weakness(password) is None) == bool(strong)

    def test_only_the_right_password_logs_in(self):
        account = Account("correct horse 1", EFFORT["hash_rounds"])
        assert not account.log_in("correct horse 2")
        assert account.log_in("correct horse 1")

    def test_wrong_attempts_lock_the_account(self):
        account = Account("correct horse 1", EFFORT["hash_rounds"])
        for attempt in range(EFFORT["wrong_attempts"]):
            assert not account.log_in(f"guess {attempt}")
        assert account.log_in("correct horse 1") == (EFFORT["wrong_attempts"] < LOCK_AFTER)
