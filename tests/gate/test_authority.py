"""Promise 2: nobody accepts their own debt."""

import pytest

from ripwire_action.cli.pipeline import assess
from ripwire_action.git.repository import Repository
from ripwire_action.model.authority import Authority, Person, Review
from ripwire_action.model.memory import LEDGER, NOTES, SLOT
from ripwire_action.model.report import POLICY
from tests.repo import branchy
from tests.rows import cid, ledger, row, states

AUTHOR = Person("author", False, True)
REVIEWER = Person("reviewer", False, True)
SECOND = Person("second", False, True)
LAX = {POLICY: "kinds: {complexity: {bar: 50}}"}


def judged(repo, *reviews, **authority):
    """Each review is (person, state), on the head, or (person, state, commit)."""
    with Repository(repo.path) as repository:
        tip, head = repository.resolve("main"), repository.resolve("topic")
        reviews = tuple(Review(*(*review, head)[:3]) for review in reviews)
        authority = Authority(**{"author": AUTHOR, "reviews": reviews, **authority})
        return assess(repository, tip, repository.merge_base(tip, head), head, authority).report


def propose(repo, head=None, base=None):
    head = ledger(row(20)) if head is None else head
    return repo.change({"a.py": branchy("f", 10), **(base or {})}, {"a.py": branchy("f", 20), **head})


def on_main(repo, files):
    repo.git("checkout", "-q", "main")
    repo.commit(files)
    repo.git("checkout", "-q", "topic")


def test_a_row_that_the_change_adds_is_proposed(repo, cli, check):
    propose(repo, ledger("# header\n", row(20)))
    report = check()
    [proposal] = report["proposals"]
    assert (report["verdict"], states(report)) == ("pending", {"f": "proposed"})
    assert (proposal["path"], proposal["line"], proposal["approved"]) == (LEDGER, 2, False)
    assert (proposal["allows"], proposal["cautions"]) == ("Allows complexity up to 20 for `f` in `a.py`.", [])
    assert (cli("check").code, cli("check", "--strict").code) == (0, 1)


@pytest.mark.parametrize(
    ("proposed", "caution", "verdict"),
    [
        (row(21), "larger", "pending"),
        (row(19), "too small", "fail"),
        (row(20, "g"), "matches no finding", "fail"),
    ],
)
def test_a_proposal_that_does_not_fit_is_called_out(repo, check, proposed, caution, verdict):
    propose(repo, ledger(proposed))
    report = check()
    assert (caution in report["proposals"][0]["cautions"][0], report["verdict"]) == (True, verdict)


def test_a_proposal_awaits_approval_though_no_finding_needs_it(repo):
    repo.change({"a.py": branchy("f", 10)}, ledger(row(99, tokens="p=a.py:1")))
    report = judged(repo)
    assert (report.verdict, "`f` in `a.py`" in report.proposals[0].allows) == ("pending", True)
    assert judged(repo, (REVIEWER, "APPROVED")).verdict == "pass"


@pytest.mark.parametrize(
    "reviews",
    [
        [(REVIEWER, "APPROVED")],
        [(REVIEWER, "APPROVED"), (REVIEWER, "COMMENTED"), (REVIEWER, "PENDING")],
        [(REVIEWER, "CHANGES_REQUESTED"), (REVIEWER, "APPROVED")],
        [(SECOND, "APPROVED", "0" * 40), (REVIEWER, "APPROVED")],
    ],
)
def test_an_approval_accepts_the_finding(repo, reviews):
    propose(repo)
    report = judged(repo, *reviews)
    [finding] = report.findings
    assert (report.verdict, finding.state, finding.approvers) == ("pass", "accepted", ("reviewer",))
    assert not finding.self_accepted


@pytest.mark.parametrize(
    "reviews",
    [
        [(AUTHOR, "APPROVED")],
        [(Person("AUTHOR", False, True), "APPROVED")],
        [(Person("robot", True, True), "APPROVED")],
        [(Person("stranger", False, False), "APPROVED")],
        [(REVIEWER, "COMMENTED")],
        [(REVIEWER, "APPROVED"), (REVIEWER, "DISMISSED")],
        [(REVIEWER, "APPROVED"), (REVIEWER, "CHANGES_REQUESTED")],
        [(REVIEWER, "APPROVED", None)],
        [(REVIEWER, "APPROVED", "0" * 40)],
    ],
)
def test_these_approve_nothing(repo, reviews):
    propose(repo)
    assert judged(repo, *reviews).verdict == "pending"


@pytest.mark.parametrize(
    ("reviewed", "verdict"),
    [
        ("", "pending"),
        (row(19), "pending"),
        (row(21), "pending"),
        (row(20, tokens="cid=ab"), "pending"),
        (row(20, tokens="prov=action"), "pending"),
        (row(20, tokens="p=a.py:9", reason="other words"), "pass"),
    ],
)
def test_the_same_row_must_have_stood_in_the_reviewed_commit(repo, reviewed, verdict):
    _, earlier = propose(repo, ledger(reviewed))
    repo.commit(ledger(row(20)))
    assert judged(repo, (REVIEWER, "APPROVED", earlier)).verdict == verdict


@pytest.mark.parametrize(
    ("lax", "strict"),
    [
        (ledger(row(20)), ledger()),
        (LAX, {POLICY: ""}),
        ({".gitattributes": "a.py linguist-generated"}, {".gitattributes": ""}),
    ],
    ids=["row", "policy", "roles"],
)
def test_an_approval_does_not_restore_what_its_commit_only_inherited(repo, lax, strict):
    _, reviewed = repo.change({"a.py": branchy("f", 10), **lax}, {"README": "typo"})
    on_main(repo, strict)
    repo.git("merge", "-q", "main", "-m", "Merge main")
    restored = repo.commit({"a.py": branchy("f", 20), **lax})
    repo.commit({"README": "later"})
    assert judged(repo, (REVIEWER, "APPROVED", reviewed)).verdict != "pass"
    assert judged(repo, (REVIEWER, "APPROVED", restored)).verdict == "pass"


def test_approved_exemptions_do_not_undo_what_the_base_has_revoked_since(repo):
    propose(
        repo, {"docs/.gitattributes": "x.js linguist-vendored"}, {".gitattributes": "a.py linguist-generated"}
    )
    assert judged(repo, (REVIEWER, "APPROVED")).verdict == "pass"
    on_main(repo, {".gitattributes": ""})
    assert judged(repo, (REVIEWER, "APPROVED")).verdict == "fail"


@pytest.mark.parametrize(("size", "verdict"), [(15, "pass"), (26, "fail")])
def test_an_approved_move_of_the_root_blames_only_growth(repo, size, verdict):
    def code(root, size):
        return {f"{root}/a.py": branchy("f", size), f"{root}/b.py": branchy("g", 40), POLICY: f"root: {root}"}

    repo.change(code("svc", 15), {"svc/a.py": None, "svc/b.py": None, **code("api", size)})
    assert judged(repo, (REVIEWER, "APPROVED")).verdict == verdict


def test_the_author_is_known_in_any_letter_case_and_may_be_unknown(repo):
    propose(repo)
    assert judged(repo, (AUTHOR, "APPROVED"), author=Person("Author", False, True)).verdict == "pending"
    on_main(repo, {POLICY: "approvals: 0"})
    assert judged(repo, author=None).verdict == "pending"


def test_a_lowered_row_holds_while_the_rest_of_its_edit_awaits_approval(repo):
    propose(repo, ledger(row(19, tokens="cid=ab")), ledger(row(30)))
    assert judged(repo).findings[0].state == "gating"


def test_the_policy_sets_how_many_people_must_approve(repo):
    propose(repo, base={POLICY: "approvals: 2"})
    assert judged(repo, (REVIEWER, "APPROVED"), (REVIEWER, "APPROVED")).verdict == "pending"
    assert judged(repo, (REVIEWER, "APPROVED"), (SECOND, "APPROVED")).verdict == "pass"


def test_a_lone_maintainer_accepts_their_own_and_a_stranger_does_not(repo):
    propose(repo, base={POLICY: "approvals: 0"})
    stranger = Person("stranger", False, False)
    report = judged(repo)
    assert (report.verdict, report.findings[0].self_accepted, report.proposals[0].self_accepted) == (
        "pass",
        True,
        True,
    )
    assert judged(repo, author=stranger).verdict == "pending"
    assert judged(repo, author=Person("robot", True, True)).verdict == "pending"
    assert judged(repo, (REVIEWER, "APPROVED"), author=stranger).verdict == "pass"


def test_an_approved_row_is_a_limit_and_an_unapproved_one_is_not(repo):
    repo.change({"a.py": branchy("f", 20)}, {"a.py": branchy("f", 21), **ledger(row(20))})
    assert judged(repo).findings[0].state == "advisory"
    assert judged(repo, (REVIEWER, "APPROVED")).findings[0].state == "gating"


def test_a_row_revoked_on_the_base_covers_nothing_though_the_branch_has_it(repo):
    propose(repo, base=ledger(row(20)))
    assert judged(repo).verdict == "pass"
    on_main(repo, ledger())
    assert judged(repo, (REVIEWER, "APPROVED")).verdict == "fail"


def test_a_raised_row_covers_only_once_approved(repo):
    propose(repo, base=ledger(row(19)))
    assert judged(repo).findings[0].state == "proposed"
    assert judged(repo, (REVIEWER, "APPROVED")).findings[0].state == "accepted"


@pytest.mark.parametrize(("branch", "base", "verdict"), [(19, 20, "pass"), (20, 19, "fail")])
def test_a_row_that_the_change_leaves_alone_is_as_the_base_has_it_now(repo, branch, base, verdict):
    propose(repo, {}, ledger(row(branch)))
    on_main(repo, ledger(row(base)))
    assert judged(repo).verdict == verdict


def test_lowering_a_row_does_not_undo_the_bases_lowering_it_further(repo):
    propose(repo, base=ledger(row(30)))
    on_main(repo, ledger(row(19)))
    assert judged(repo).findings[0].state == "proposed"


def test_widening_a_go_methods_key_to_its_namesakes_is_no_heal(repo):
    method = "func (r *A) run() {}"
    old, new = (
        row(30, "run", "a.go", scope=scope, tokens=f"{cid(method, 'run')} p=a.go:2") for scope in ("A", "")
    )
    repo.change({"a.go": f"package a\n{method}\n", **ledger(old)}, ledger(new))
    assert judged(repo).verdict == "pending"


def test_a_row_added_to_the_base_covers_though_the_branch_lacks_it(repo):
    propose(repo, {})
    on_main(repo, ledger(row(20)))
    assert judged(repo).verdict == "pass"


def test_a_row_that_the_base_has_since_gained_is_no_proposal(repo):
    propose(repo)
    on_main(repo, ledger(row(20, reason="merged elsewhere")))
    assert judged(repo).proposals == ()


@pytest.mark.parametrize(("size_then", "cautions"), [(20, 1), (10, 0)])
def test_a_row_revoked_while_its_finding_stood_is_called_out(repo, size_then, cautions):
    repo.commit({"a.py": branchy("f", 20), **ledger(row(30))})
    repo.commit({"a.py": branchy("f", size_then), **ledger()}, "Revoke (#7)")
    repo.change({}, {"a.py": branchy("f", 30), **ledger(row(30))})
    [proposal] = judged(repo).proposals
    assert ["pull request 7" in caution for caution in proposal.cautions] == [True] * cautions


SAME = cid(branchy("f", 20))


@pytest.mark.parametrize(
    ("edited", "proposals"),
    [
        (row(30, tokens="cid=ab", reason="reworded"), 0),
        (row(25, tokens="cid=ab") + row(30, tokens="cid=ab"), 0),
        (row(25, tokens="cid=ab"), 0),
        (row(25, tokens=SAME), 0),
        (row(25, tokens="cid=cd"), 1),
        (row(25, tokens="cid=ab prov=action"), 1),
        (row(30, tokens=SAME), 1),
        (row(31, tokens="cid=ab"), 1),
        (row(30, tokens="cid=ab") + row(31, tokens="cid=ab"), 1),
    ],
)
def test_only_lowering_and_rewording_a_row_need_no_approval(repo, edited, proposals):
    edited = edited.replace(" agreed", " p=a.py:1 agreed")
    repo.change({"a.py": branchy("f", 20), **ledger(row(30, tokens="cid=ab"))}, ledger(edited))
    assert len(judged(repo).proposals) == proposals


@pytest.mark.parametrize(
    ("saved", "proposals"),
    [
        (row(30, "g", tokens=SAME), 0),
        (row(20, "g", tokens=SAME), 0),
        (row(31, "g", tokens=SAME), 1),
        (row(30, "g"), 1),
        (row(30, "nobody", tokens=SAME), 1),
        (row(30, "g", tokens="cid=ab"), 1),
        (row(30, "g", tokens=f"{SAME} prov=action"), 1),
        (row(30, "g", kind="verbosity", tokens=SAME), 1),
        (row(30, "other", tokens=cid(branchy("f", 3))), 1),
        (row(30, tokens=SAME) + row(30, "g", tokens=SAME), 1),
    ],
)
def test_saving_a_heal_needs_no_approval(repo, saved, proposals):
    base = {"a.py": branchy("f", 20) + branchy("other", 3), **ledger(row(30, tokens=SAME))}
    repo.change(base, {"a.py": branchy("g", 20) + branchy("other", 3), **ledger(saved)})
    assert len(judged(repo).proposals) == proposals


def test_a_lowered_row_of_namesakes_may_take_the_cid_of_either(repo):
    lowered = ledger(row(25, tokens=f"{SAME} p=a.py:1"))
    repo.change({"a.py": branchy("f", 20) + branchy("f", 3), **ledger(row(30))}, lowered)
    assert judged(repo).proposals == ()


def test_a_heal_cannot_bring_back_a_revoked_row(repo):
    base = {"a.py": branchy("f", 20), **ledger(row(30, tokens=SAME))}
    repo.change(base, {"a.py": branchy("g", 20), **ledger(row(30, "g", tokens=SAME))})
    on_main(repo, ledger())
    assert judged(repo).verdict == "pending"


def test_a_heal_cannot_be_saved_onto_a_key_that_a_namesake_shares(repo):
    base = {"a.py": branchy("f", 20) + branchy("g", 3), **ledger(row(30, tokens=SAME))}
    repo.change(base, {"a.py": branchy("g", 20) + branchy("g", 3), **ledger(row(30, "g", tokens=SAME))})
    assert judged(repo).verdict == "pending"


@pytest.mark.parametrize(
    "change",
    [
        LAX,
        {POLICY: "exclude: [a.py]"},
        {POLICY: "root: elsewhere"},
        {POLICY: "overrides: [{paths: [a.py], kinds: {complexity: {mode: off}}}]"},
        {".gitattributes": "a.py linguist-generated\n"},
        {".ripwire_config": "vendored_paths = a.py\n"},
    ],
)
def test_a_change_of_policy_counts_only_once_approved(repo, change):
    _, earlier = propose(repo, {}, {"elsewhere/b.py": ""})
    repo.commit(change)
    unapproved = judged(repo, (REVIEWER, "APPROVED", earlier))
    assert (unapproved.verdict, [each.path for each in unapproved.proposals]) == ("fail", list(change))
    assert judged(repo, (REVIEWER, "APPROVED")).verdict == "pass"


@pytest.mark.parametrize("own", ["approvals: 0", "trusted-heads: [topic]"])
def test_a_change_cannot_choose_its_own_judges(repo, own):
    _, earlier = propose(repo, {POLICY: own})
    repo.commit(ledger(row(20)))
    report = judged(repo, (REVIEWER, "APPROVED", earlier), head_branch="topic")
    assert (report.verdict, [each.approved for each in report.proposals]) == ("pending", [True, False])


@pytest.mark.parametrize(
    "change", [{POLICY: "# a comment\napprovals: 1\n"}, {".gitattributes": "*.png binary\n"}]
)
def test_an_edit_that_changes_no_policy_is_no_proposal(repo, change):
    repo.change({"a.py": ""}, change)
    assert judged(repo).verdict == "pass"


def test_the_policy_in_force_is_the_base_tips(repo):
    propose(repo, {}, LAX)
    assert judged(repo).verdict == "pass"
    on_main(repo, {POLICY: None})
    assert judged(repo).verdict == "fail"


def test_an_approved_policy_does_not_undo_what_the_base_has_tightened_since(repo):
    propose(repo, {POLICY: "kinds: {complexity: {bar: 50}, params: {bar: 9}}"}, LAX)
    on_main(repo, {POLICY: None})
    assert judged(repo, (REVIEWER, "APPROVED")).verdict == "fail"


def test_a_merge_group_has_its_policy_in_force(repo):
    propose(repo, LAX)
    assert judged(repo, merge_group=True).verdict == "pass"


def test_a_merge_group_has_its_rows_in_force_and_still_gates(repo):
    propose(repo)
    report = judged(repo, merge_group=True)
    assert (report.verdict, report.proposals) == ("pass", ())
    repo.commit({"a.py": branchy("f", 21)})
    assert judged(repo, merge_group=True).verdict == "fail"


@pytest.mark.parametrize(("branch", "verdict"), [("release/1", "pass"), ("topic", "fail"), (None, "fail")])
def test_a_trusted_head_of_this_repository_only_advises(repo, branch, verdict):
    propose(repo, ledger(row(5, "other")), {POLICY: "trusted-heads: ['release/*']"})
    report = judged(repo, head_branch=branch)
    assert (report.verdict, len(report.findings)) == (verdict, 1)


@pytest.mark.parametrize("path", [LEDGER, NOTES])
def test_a_bad_line_fails_the_change_that_adds_it_and_no_other(repo, check, path):
    repo.change({path: "bad line\n"}, {path: "# moved down\nbad line\n"})
    report = check()
    assert (report["verdict"], [each["line"] for each in report["problems"]]) == ("pass", [2])
    repo.commit({path: "bad line\nbad line\n"})
    assert check()["verdict"] == "fail"
    repo.commit({path: ""})
    assert check()["problems"] == []


def test_a_bad_line_that_only_the_base_has_is_named(repo):
    repo.change({"a.py": ""}, {})
    on_main(repo, ledger("bad line\n"))
    report = judged(repo)
    assert (report.verdict, len(report.problems)) == ("pass", 1)


def test_a_slot_holds_up_the_change_that_has_it_and_no_later_one(repo):
    repo.change({"a.py": ""}, ledger(f"{SLOT}\n"))
    assert judged(repo, (REVIEWER, "APPROVED")).verdict == "pending"
    repo.git("branch", "-f", "main")
    repo.commit({"a.py": "X = 1\n"})
    assert judged(repo).verdict == "pass"


def test_code_that_can_no_longer_be_measured_awaits_an_approval_of_that_code(repo):
    _, earlier = repo.change({"a.py": branchy("f", 3)}, {"a.py": branchy("f", 4)})
    repo.commit({"a.py": branchy("f", 4) + "#" * 9_000_000})
    assert judged(repo, (REVIEWER, "APPROVED", earlier)).verdict == "pending"
    assert judged(repo, (REVIEWER, "APPROVED")).verdict == "pass"
