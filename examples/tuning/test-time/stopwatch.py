"""Runs the suite, and prints how many seconds it took."""

import sys
import time
import unittest

started = time.perf_counter()
if not unittest.main("suite", exit=False).result.wasSuccessful():
    sys.exit(1)
print(round(time.perf_counter() - started, 5))
