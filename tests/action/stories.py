"""What the tests of commands say again and again."""

import re

from ripwire_action.memory.ledger import read_ledger
from ripwire_action.model.memory import LEDGER
from tests.action.scenes import grown
from tests.fake_github import BOT

ANSWER = "<!-- ripwire-action:answer "
# The id of the finding on `total`.
ID = "58ce6de"
NO_COMMITS = {"contents": "read", "pull-requests": "write", "statuses": "write"}


def play(pull, **options):
    """Run the workflow that can write: on a fork that is the second one, but for a conversation comment."""
    run = pull.relay(**options) if pull.event.read_only else pull.run(**options)
    assert run.code == 0, run.err
    return run


def settle(pull, **options):
    """As `play`, and a second run must find nothing to write."""
    run = play(pull, **options)
    assert play(pull, **options).writes == []
    return run


def answers(pull):
    comments = [*pull.comments, *(comment for thread in pull.threads for comment in thread.comments)]
    found = [comment for comment in comments if comment.author == BOT and comment.body.startswith(ANSWER)]
    return [comment.body.partition("\n")[2] for comment in sorted(found, key=lambda comment: comment.id)]


def posted(pull):
    """All that the bot has said."""
    comments = [*pull.comments, *pull.reviews, *(c for thread in pull.threads for c in thread.comments)]
    return "\n\n".join(comment.body for comment in comments if comment.author == BOT)


def outside_code(markdown):
    markdown = re.sub(r"(?ms)^(`{3,})\w*\n.*?^\1$", "", markdown)
    return re.sub(r"(`+)(?!`).*?(?<!`)\1(?!`)", "", markdown)


def rows(pull, path=LEDGER):
    ledger = read_ledger(pull.read(path))
    assert not ledger.problems
    assert all(len(lines) == 1 for lines in ledger.lines.values()), "a row is doubled"
    return list(ledger.rows.values())


def ids(run):
    """Of the gating findings, by symbol."""
    return {found["symbol"]: found["id"] for found in run.report["findings"] if found["state"] == "gating"}


def acked(hub, reason="a flat table", **options):
    """`total` has grown from 12 to 23, and its author has replied to the finding. No run has seen that."""
    pull = grown(hub, **options)
    play(pull)
    pull.reply(pull.threads[0], f"/ripwire ack {reason}", by=pull.author)
    return pull


def commanded(hub, reason="a flat table", **options):
    """The same by its id, which `check` prints too, with no run at all before it."""
    pull = grown(hub, **options)
    pull.comment(f"/ripwire ack {ID} {reason}", by=pull.author)
    return pull


def click(pull, **options):
    pull.apply(*pull.suggestions, **options)
    return play(pull)


def other_rows(count, kind="complexity"):
    """Rows on code that is gone. In the ledger they sort before any real row of that kind."""
    return "".join(f"ack {kind} {n:016x} 20 prov=action old {n}\n" for n in range(1, count + 1))
