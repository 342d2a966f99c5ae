import subprocess
import sys
from pathlib import Path

import pytest

from tests.changes import ALL_GATE, POLICY, logic

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "planted.py"
SHOP = logic("_rate", "tax", 2) + logic("total", "cart", 5) + "RATE = [\n    _rate(1),\n]\n"


@pytest.mark.parametrize(
    ("policy", "code", "gated"),
    [("", 0, "15 of 15"), (ALL_GATE, 0, "27 of 27"), ("kinds: {nesting: {mode: advise}}", 1, "11 of 15")],
)
def test_the_planted_regressions_gate_unless_a_kind_is_silenced(repo, policy, code, gated):
    repo.commit({"shop.py": SHOP, POLICY: policy})
    done = subprocess.run([sys.executable, SCRIPT, "--each", "1", repo.path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (code, "")
    assert f"{gated} regressions gated.\n5 of 5 harmless changes passed." in done.stdout
