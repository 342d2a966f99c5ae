"""A pull request far larger than usual, under a long conversation."""

from tests.action.scenes import names
from tests.changes import ALL_GATE, POLICY
from tests.fake_github.state import MAX_BODY, Anchor


def modules(parameters):
    """Ten files, each small enough for GitHub to show its diff."""
    functions = [f"def _call_{n}({parameters}):\n    return {n}\n" for n in range(1000)]
    return {f"api_{n}.py": "".join(functions[n::10]) for n in range(10)}


def test_a_thousand_findings_under_a_thousand_comments(hub):
    hub.commit(modules("a, b") | {POLICY: ALL_GATE})
    pull = hub.open(modules("a, b, c, d, e, f"))
    for n in range(500):
        pull.comment(f"Remark {n}")
    remarks = [(Anchor(f"api_{n % 10}.py", 1 + n // 10), f"Remark {n}") for n in range(500)]
    pull.review("COMMENTED", threads=remarks)
    first = hub.run(hub.events[0])
    assert (first.code, first.outputs["gating"], len(first.report["findings"])) == (0, "1000", 1000)
    assert pull.status.description == "1,000 findings to fix or accept."
    assert sorted(names(first.writes)) == ["create_comment", "create_review", "create_status"]
    assert (len(pull.threads), len(pull.summary) <= MAX_BODY) == (530, True)
    assert "more rows did not fit" in pull.summary
    # Four readings of five or six pages each, and the usual rest.
    assert len(first.requests) <= 31

    # It has no thread and no row in the summary, and its command is on the conversation's last page.
    last = first.report["findings"][-1]
    pull.comment(f"/ripwire ack {last['id']} mirrors the wire format")
    pull.run()
    assert last["key"] in pull.suggestions[0].body
    assert (len(pull.suggestions), len(pull.bot_comments), pull.run().writes) == (1, 2, [])
