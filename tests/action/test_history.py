"""The action starts with no clone, and fetches the history that churn needs."""

import time

import pytest

from tests.kinds.test_churn import source


@pytest.mark.parametrize(("days_ago", "expected"), [(5, [("short-horizon-churn", "total", 1)]), (20, [])])
def test_churn_is_read_from_the_base_branch(hub, days_ago, expected):
    for days, text in ((60, source()), (days_ago, source(rate="2"))):
        when = int(time.time()) - days * 86400
        sha = hub.store.commit(hub.branches.get("main"), {"a.py": text}, "change", "maintainer", when)
        hub.set_branch("main", sha)
    hub.commit({"b.py": "x = 1\n"})

    findings = hub.open({"a.py": source(rate="3")}).run().report["findings"]

    assert [(each["kind"], each["symbol"], each["now"]) for each in findings] == expected
