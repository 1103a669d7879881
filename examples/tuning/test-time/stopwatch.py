"""Runs some of SignalForge's own tests, and prints the processor time that they took."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]

subprocess.run([sys.executable, "-m", "pytest", "-q", *sys.argv[1:]], cwd=ROOT, check=True)
times = os.times()
print(f"cpu: {times.children_user + times.children_system:.2f} s")
