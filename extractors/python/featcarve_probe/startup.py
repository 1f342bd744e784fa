"""Runs at the start of every child interpreter."""

import os
import sys

sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
try:
    from featcarve_probe.children import join_parent
finally:
    sys.path.pop()

join_parent()
