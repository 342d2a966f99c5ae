import re
from dataclasses import replace
from pathlib import Path

import pytest

from ripwire_action.kinds import KINDS
from ripwire_action.model.memory import LEDGER, Problem
from ripwire_action.model.report import Proposal, Report, Slot
from ripwire_action.model.symbols import Skipped
from ripwire_action.model.writes import EditComment
from ripwire_action.review.formats import render
from ripwire_action.review.status import description, status_for
from tests.review.examples import BASE, HEAD, URL, Pull, everything, finding, note, report

SNAPSHOTS = Path(__file__).parent / "snapshots"
SECTIONS = [
    "findings",
    "proposals",
    "improvements",
    "notes",
    "prunings",
    "skipped",
    "problems",
    "slots",
    "trial",
]


@pytest.fixture
def fixed_words(monkeypatch):
    """So that rewording a kind changes no snapshot."""
    for name, kind in KINDS.items():
        monkeypatch.setitem(KINDS, name, replace(kind, means="What it means.", fix="How to fix it."))


def outputs():
    pull = Pull()
    pull.review(everything())
    return {
        "summary.md": pull.summary + "\n",
        "threads.md": "\n\n---\n\n".join(pull.bodies) + "\n",
        "report.txt": render(everything(), "text"),
    }


@pytest.mark.usefixtures("fixed_words")
@pytest.mark.parametrize("name", ["summary.md", "threads.md", "report.txt"])
def test_the_wording_is_as_in_the_snapshot(name, tmp_path):
    (tmp_path / name).write_text(outputs()[name], "utf-8")
    expected = (SNAPSHOTS / name).read_text("utf-8")
    assert outputs()[name] == expected, f"If this is meant: cp {tmp_path / name} {SNAPSHOTS}"


def test_with_nothing_to_tell_there_is_no_comment():
    assert Pull().review(report()) == []


@pytest.mark.parametrize("section", SECTIONS)
def test_any_one_section_is_worth_a_comment(section):
    pull = Pull()
    pull.review(Report(base=BASE, head=HEAD, **{section: getattr(everything(), section)}))
    _marker, _heading, *told, _footer = filter(None, pull.summary.split("\n"))
    assert told


def test_an_existing_summary_is_edited_even_when_nothing_is_left_to_tell():
    pull = Pull(draft=True)
    pull.review(report(finding()))
    [write] = pull.review(report())
    assert isinstance(write, EditComment)
    assert "Nothing got worse" in pull.summary


def test_a_copy_of_the_summary_by_someone_else_is_left_alone():
    pull = Pull(draft=True)
    pull.review(report(finding()))
    pull.change_comment(1, ours=False)
    pull.review(report(finding(now=30)))
    assert ["12&nbsp;→&nbsp;30" in comment.body for comment in pull.snapshot.comments] == [False, True]


def test_a_finding_links_to_its_thread_or_else_to_its_line():
    pull = Pull()
    pull.review(report(finding(), finding(id="0000001", state="advisory"), root="."))
    assert f"]({URL}/pull/1#c1)" in pull.summary
    assert f"]({URL}/blob/{HEAD}/shop/cart.py#L41)" in pull.summary


def test_a_long_summary_loses_whole_rows_of_its_tail_first_and_counts_them():
    gating = [finding(id=f"a{n:06}") for n in range(60)]
    advisory = [finding(id=f"b{n:06}", state="advisory") for n in range(1500)]
    pull = Pull()
    pull.review(report(*gating, *advisory, notes=(note(),)))
    assert 58_000 < len(pull.summary) <= 65_536
    rows = re.findall(r"^\| \[.* \| `(\w)\d{6}` \|$", pull.summary, re.MULTILINE)
    assert rows.count("a") == 60
    assert f"{1500 - rows.count('b'):,} more rows did not fit" in pull.summary
    assert "1,500 advisory findings" in pull.summary
    assert "Prices are in cents" in pull.summary
    assert pull.summary.count("<details") == pull.summary.count("</details>")


def test_many_short_rows_all_fit_and_a_few_long_ones_do_not():
    short = report(skipped=tuple(Skipped(f"{n}.js", "big") for n in range(2000)))
    assert render(short, "markdown").count(".js`: big") == 2000
    long = render(report(notes=(note("word " * 790),) * 40), "markdown")
    assert len(long) <= 65_536
    assert f"{40 - long.count('> word')} more rows did not fit" in long


def test_off_a_pull_request_the_markdown_gives_the_lines_and_the_local_command():
    markdown = render(report(finding(), root="app"), "markdown")
    assert "ripwire-action ack 3f9a1c2 --reason" in markdown
    assert "if item.on_sale and member:" in markdown
    assert "`app/shop/cart.py:41`" in markdown
    assert "/ripwire " not in markdown


@pytest.mark.parametrize(
    ("told", "state", "words"),
    [
        (report(), "success", "Nothing got worse."),
        (report(finding(state="accepted")), "success", "Nothing gates (1 accepted)."),
        (report(skipped=(Skipped("a.py", "big"),)), "success", "Nothing got worse. 1 file not analysed."),
        (report(finding(), finding()), "failure", "2 findings to fix or accept."),
        (report(problems=(Problem(LEDGER, 1, "bad", True),)), "failure", "Mend .ripwire_quality_acks."),
        (report(slots=(Slot(LEDGER, 1),)), "pending", "1 suggestion to commit."),
        (
            report(proposals=(Proposal(LEDGER, 1, "more", False),), approvals=2),
            "pending",
            "1 proposal for 2 reviewers to approve.",
        ),
        (
            report(skipped=(Skipped("a.py", "broken", True),)),
            "pending",
            "1 file can no longer be measured: a reviewer must approve.",
        ),
    ],
)
def test_the_status_says_why(told, state, words):
    status = status_for(told)
    assert (status.state, status.description) == (state, words)


def test_a_description_is_short_ascii():
    text = description("💥\n" * 200)
    assert (len(text), text.isascii(), text.isprintable()) == (140, True, True)
