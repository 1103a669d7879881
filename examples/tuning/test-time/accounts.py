"""The code under test: a password policy, and an account that locks."""

import hashlib
import hmac
import os

LOCK_AFTER = 3


def weakness(password):
    if len(password) < 8:
        return "too short"
    if password.isalpha():
        return "only letters"
    if password.isdigit():
        return "only digits"
    return None


class Account:
    def __init__(self, password, hash_rounds):
        self._salt, self._rounds, self._failures = os.urandom(16), hash_rounds, 0
        self._hash = self._digest(password)

    def log_in(self, password):
        if self._failures >= LOCK_AFTER:
            return False
        right = hmac.compare_digest(self._hash, self._digest(password))
        self._failures = 0 if right else self._failures + 1
        return right

    def _digest(self, password):
        return hashlib.pbkdf2_hmac("sha256", password.encode(), self._salt, self._rounds)
