"""`python -m signalforge`."""

from signalforge.main import main

main()
