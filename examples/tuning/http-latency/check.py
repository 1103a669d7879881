"""Fails unless the endpoint gives every order of every customer, newest first."""

import sys

from shop import CUSTOMERS, ORDERS, open_shop

expected = {customer: [] for customer in range(CUSTOMERS)}
for placed, customer, cents in reversed(ORDERS):
    expected[customer].append({"placed": placed, "cents": cents})

with open_shop() as fetch:
    for customer, orders in expected.items():
        if (answer := fetch(customer)) != orders:
            sys.exit(f"customer {customer} has {len(orders)} orders, but got {len(answer)}")
