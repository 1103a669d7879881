"""Prints the median time of a request, in milliseconds."""

import statistics
import sys
import time

from shop import CUSTOMERS, open_shop

customers = range(1 if "--holdout" in sys.argv else 0, CUSTOMERS, 2)
times = []
with open_shop() as fetch:
    for customer in [*customers] * 3:
        started = time.perf_counter()
        fetch(customer)
        times.append(time.perf_counter() - started)
print(round(statistics.median(times) * 1000, 4))
