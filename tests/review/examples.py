"""Reports and snapshots to render and plan from."""

import itertools
from dataclasses import replace
from datetime import UTC, datetime

from ripwire_action.model.findings import Cause, Finding
from ripwire_action.model.memory import LEDGER, NOTES, Note, Problem, Row
from ripwire_action.model.pull import ChangedFile, Comment, Snapshot, Thread
from ripwire_action.model.report import Flip, Improvement, Proposal, Pruning, Report, ShownNote, Slot, Trial
from ripwire_action.model.symbols import Skipped, Symbol
from ripwire_action.model.writes import EditComment, PostComment, PostReview, SetResolved
from ripwire_action.review.plan import plan_summary, plan_threads

BASE, HEAD = "b" * 40, "c" * 40
URL = "https://github.com/owner/shop"
PATH = "shop/cart.py"
# Adds lines 43 and 44, and deletes line 61 of the base.
PATCH = "@@ -41,3 +41,5 @@ class Cart:\n a\n b\n+c\n+d\n e\n@@ -60,3 +62,2 @@\n f\n-g\n h"
ROW = Row("complexity", "0123456789abcdef", 23, "The tax rules are this tangled.")


def symbol(name="total", path=PATH, line=41, end_line=50, owners=("Cart",)):
    return Symbol(path, "python", "function", name, owners, "", "Cart", line, end_line, b"", True, "public")


def finding(**fields):
    causes = (
        Cause(PATH, 44, "            if item.on_sale and member:", 4, "if, nested 2 deep"),
        Cause(PATH, 43, "        for item in self.items:", 2, "for, nested 1 deep"),
    )
    usual = Finding(
        kind="complexity",
        symbol=symbol(),
        before=symbol(),
        origin="preexisting",
        was=12,
        now=18,
        causes=causes,
        id="3f9a1c2",
        key=ROW.key,
        state="gating",
        bar=15,
        why="it crossed the bar of 15",
        row=ROW if fields.get("state") in ("proposed", "accepted") else None,
    )
    return replace(usual, **fields)


def note(text="Prices are in cents until the last line.", **fields):
    usual = ShownNote(Note(f"{PATH}::Cart::total", "2026-03-14", text), "current", PATH, symbol(), (43, 44))
    return replace(usual, **fields)


def report(*findings, **fields):
    return Report(**{"base": BASE, "head": HEAD, "findings": findings} | fields)


def everything():
    """A report with something in every section."""
    return report(
        finding(),
        finding(id="77aa001", state="proposed", symbol=symbol("tax", line=70)),
        finding(id="77aa002", state="accepted", symbol=symbol("ship", line=90), approvers=("reviewer",)),
        finding(id="77aa003", state="advisory", kind="params", was=5, now=6, why="it grew by only 1"),
        proposals=(
            Proposal(
                LEDGER,
                4,
                "Allows complexity up to 23 in `Cart.tax`",
                False,
                row=ROW,
                cautions=("it is now 18",),
            ),
            Proposal(".github/ripwire.yml", 1, "Changes the policy", True, self_accepted=True),
        ),
        improvements=(Improvement("nesting", symbol("add"), 6, 3),),
        notes=(
            note(state="changed"),
            note("Keep it pure.", state="dangling", new_target=f"{PATH}::Cart::sum"),
        ),
        prunings=(
            Pruning(replace(ROW, locator="shop/old.py:3"), None, "target-gone", None, ()),
            Pruning(ROW, symbol("add"), None, replace(ROW, magnitude=17), ()),
            Pruning(ROW, symbol("drop"), None, replace(ROW, key="f" * 16), ()),
        ),
        skipped=(Skipped("big.js", "it is over 8 MB"), Skipped("shop/pay.py", "it has a syntax error", True)),
        problems=(
            Problem(LEDGER, 7, "its magnitude is no number", True),
            Problem(NOTES, 2, "it has no date"),
        ),
        slots=(Slot(LEDGER, 9),),
        trial=Trial(20, 3, 2, (Flip("d" * 40, "Add coupons", "fail", "pass"),), "history ends here"),
    )


def snapshot(*files, **fields):
    usual = Snapshot(
        number=1,
        repository_url=URL,
        head_repository_url=URL,
        author=None,
        draft=False,
        base_branch="main",
        base_tip=BASE,
        merge_base=BASE,
        head_branch="topic",
        head=HEAD,
        head_takes_commits=True,
        files={file.path: file for file in files or [ChangedFile(PATH, None, PATCH)]},
        reviews=(),
        comments=(),
        threads=(),
    )
    return replace(usual, **fields)


class Pull:
    """A snapshot that takes the writes planned for it."""

    def __init__(self, *files, can_resolve=True, **fields):
        self.snapshot = snapshot(*files, **fields)
        self.can_resolve = can_resolve
        self._ids = itertools.count(1)

    @property
    def threads(self):
        return self.snapshot.threads

    @property
    def bodies(self):
        return [thread.comments[0].body for thread in self.threads]

    @property
    def summary(self):
        [ours] = [comment for comment in self.snapshot.comments if comment.ours]
        return ours.body

    def review(self, report):
        """One run. It returns the writes, and holds that a second run has none."""
        writes = []
        for plan in (plan_threads, plan_summary):
            for write in plan(report, self.snapshot):
                self.apply(write)
                writes.append(write)
        assert plan_threads(report, self.snapshot) == plan_summary(report, self.snapshot) == []
        return writes

    def change(self, **fields):
        self.snapshot = replace(self.snapshot, **fields)

    def change_thread(self, id, **fields):
        self.change(threads=tuple(replace(one, **fields) if one.id == id else one for one in self.threads))

    def change_comment(self, id, **fields):
        def changed(comments):
            return tuple(replace(one, **fields) if one.id == id else one for one in comments)

        threads = tuple(replace(thread, comments=changed(thread.comments)) for thread in self.threads)
        self.change(comments=changed(self.snapshot.comments), threads=threads)

    def apply(self, write):
        match write:
            case PostReview(threads):
                self.change(threads=(*self.threads, *map(self._thread, threads)))
            case PostComment(body):
                self.change(comments=(*self.snapshot.comments, self._comment(body)))
            case EditComment(id, body):
                self.change_comment(id, body=body, tampered=False)
            case SetResolved(id, resolved) if self.can_resolve:
                self.change_thread(id, resolved=resolved, resolved_by_us=resolved)

    def _thread(self, new):
        first = self._comment(new.body)
        return Thread(
            id=f"T{first.id}",
            path=new.path,
            line=new.line,
            on_deleted_line=new.on_deleted_line,
            comments=(first,),
        )

    def _comment(self, body):
        id = next(self._ids)
        created = datetime(2026, 1, 1, tzinfo=UTC)
        return Comment(id=id, author=None, ours=True, body=body, url=f"{URL}/pull/1#c{id}", created=created)
