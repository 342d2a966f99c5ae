import pytest

from ripwire_action.memory.notes import read_notes
from ripwire_action.model.memory import NOTES, SLOT
from ripwire_action.model.report import POLICY
from tests.action.stories import acked, answers, click, play, posted, rows, settle
from tests.fake_github.faults import ALWAYS
from tests.fake_github.state import Anchor

TOTAL = "shop/cart.py::Cart::total"
TEXT = "Round once, at the end."
# The lines that `shop` varies.
IN_TOTAL, IN_COUNT, OUTSIDE = 7, 11, 1


def shop(total=2, count=1, name="total", root=""):
    source = (
        "RATE = 19\n\n\nclass Cart:\n"
        f"    def {name}(self):\n        net = sum(item.price * item.count for item in self.items)\n"
        f"        return round(net * RATE, {total})\n\n"
        f"    def count(self):\n        items = self.items\n        return len(items) * {count}\n"
    )
    return {f"{root}shop/cart.py": source}


def changing(hub, files=None, **options):
    hub.commit(shop() | (files or {}))
    return hub.open(shop(total=3), **options)


def notes(pull, path=NOTES):
    found = read_notes(pull.read(path))
    assert not found.problems and SLOT.encode() not in pull.read(path)
    return [(note.target, note.text) for note in found.notes]


def test_a_note_goes_from_a_line_to_whoever_next_changes_that_symbol(hub):
    pull = changing(hub)
    thread = pull.comment_on("shop/cart.py", IN_TOTAL, f"/ripwire note {TEXT}", by="reviewer")
    settle(pull)
    assert len(thread.comments) == 2 and pull.status.state == "pending"
    pull.apply(*pull.suggestions)
    settle(pull)
    assert notes(pull) == [(TOTAL, TEXT)]
    assert pull.status.state == "success" and "was committed" in answers(pull)[0]
    date = read_notes(pull.read(NOTES)).notes[0].date
    pull.merge()

    neighbour = hub.open(shop(total=3, count=2))
    play(neighbour)
    assert TEXT not in posted(neighbour)

    later = hub.open(shop(total=4))
    play(later)
    (shown,) = later.threads
    assert shown.line == IN_TOTAL and f"> {TEXT}" in shown.body and date in shown.body
    assert "has changed since" not in shown.body and later.status.state == "success"
    later.merge()

    last = hub.open(shop(total=5))
    play(last)
    assert "has changed since" in last.threads[0].body


def test_a_note_outside_any_symbol_is_on_the_file_and_shows_once(hub):
    hub.commit({"README": "Hello.\n"})
    pull = hub.open(shop())
    pull.comment_on("shop/cart.py", OUTSIDE, "/ripwire note Prices are in cents.")
    play(pull)
    click(pull)
    assert notes(pull) == [("shop/cart.py", "Prices are in cents.")]
    pull.merge()
    later = hub.open(shop(total=3, count=2))
    play(later)
    assert sum("Prices are in cents." in thread.body for thread in later.threads) == 1


def test_the_text_on_a_line_may_hold_a_colon_or_name_another_target(hub):
    pull = changing(hub, {"errors.py": "class Warning:\n    pass\n"})
    for text in (
        "Warning: rounds up",
        "See the rule: half even",
        "Cart.count: counts lines",
        "shop/cart.py: cents",
    ):
        pull.comment_on("shop/cart.py", IN_TOTAL, f"/ripwire note {text}")
    play(pull)
    assert len(pull.suggestions) == 1
    click(pull)
    assert notes(pull) == [
        ("shop/cart.py", "cents"),
        ("shop/cart.py::Cart::count", "counts lines"),
        (TOTAL, "See the rule: half even"),
        (TOTAL, "Warning: rounds up"),
    ]


def test_a_wrong_target_is_refused_with_what_it_might_have_been(hub):
    pull = changing(hub, {"order.py": "def total():\n    return 0\n"})
    for text in ("total: text", "Cart.totl: text", "no target here", "Cart.total:", "../secrets: text"):
        pull.comment(f"/ripwire note {text}")
    pull.comment_on("shop/cart.py", IN_TOTAL, "/ripwire note Cart.totl: text")
    head = pull.head
    settle(pull)
    ambiguous, unknown, untargeted, empty, outside, on_a_line = answers(pull)
    assert "order.py::total" in ambiguous and "shop/cart.py::Cart.total" in ambiguous
    assert all("shop/cart.py::Cart.total" in one.partition("Nearest")[2] for one in (unknown, on_a_line))
    assert "TARGET: TEXT" in untargeted and "TARGET: TEXT" in empty
    assert "outside the analysed root" in outside
    assert (pull.head, pull.suggestions) == (head, [])


def test_a_line_that_a_push_changed_before_the_run_still_names_its_symbol(hub):
    pull = changing(hub)
    thread = pull.comment_on("shop/cart.py", IN_TOTAL, f"/ripwire note {TEXT}")
    pull.push({path: "import math\n" * 5 + text for path, text in shop(total=4).items()})
    assert thread.outdated
    play(pull)
    click(pull)
    assert notes(pull) == [(TOTAL, TEXT)]


def test_a_deleted_line_names_the_symbol_that_held_it(hub):
    hub.commit({path: "import math\n" * 5 + text for path, text in shop().items()})
    pull = hub.open(shop(total=3))
    pull.review(
        "COMMENTED", threads=[(Anchor("shop/cart.py", IN_TOTAL + 5, side="LEFT"), f"/ripwire note {TEXT}")]
    )
    play(pull)
    click(pull)
    assert notes(pull) == [(TOTAL, TEXT)]


def test_a_reply_to_a_finding_is_a_note_on_its_symbol_and_shares_the_acks_commit(hub):
    pull = acked(hub)
    pull.reply(pull.threads[0], f"/ripwire note {TEXT}")
    run = play(pull)
    assert [request.name for request in run.writes].count("Commit") == 1
    click(pull)
    assert notes(pull) == [("total", TEXT)] and len(rows(pull)) == 1


def test_a_push_leaves_the_suggestion_alone_and_a_force_push_renews_it(hub):
    pull = changing(hub, {NOTES: b"zebra.py\t2026-01-01\tStripes.\r\n"})
    pull.comment(f"/ripwire note Cart.total: {TEXT}")
    play(pull)
    (first,) = pull.suggestions
    body = first.body
    pull.push(shop(total=4))
    play(pull)
    assert pull.suggestions == [first] and first.body == body
    pull.push(shop(total=5), force=True)
    play(pull)
    click(pull)
    assert notes(pull) == [(TOTAL, TEXT), ("zebra.py", "Stripes.")]
    assert pull.read(NOTES).count(b"\r\n") == 2


def test_a_note_whose_symbol_a_push_removes_is_not_proposed(hub):
    pull = changing(hub)
    pull.comment(f"/ripwire note Cart.total: {TEXT}")
    play(pull)
    pull.push(shop(name="gross"))
    settle(pull)
    assert "removed or renamed" in answers(pull)[0]
    assert [TEXT in thread.body for thread in pull.suggestions] == [False]


def test_the_command_offered_for_a_dangling_note_moves_it(hub):
    hub.commit(shop() | {NOTES: f"{TOTAL}\t2026-01-01\t{TEXT}\n"})
    pull = hub.open(shop(name="gross"))
    play(pull)
    offer = "/ripwire note " + posted(pull).rpartition("/ripwire note ")[2].splitlines()[0].partition("`")[0]
    pull.comment(offer)
    settle(pull)
    run = click(pull)
    assert notes(pull) == [("shop/cart.py::Cart::gross", TEXT)]
    assert "dangling" not in [note["state"] for note in run.report["notes"]]


def test_on_a_fork_the_note_comes_as_a_line_that_ends_the_request_once_it_is_pushed(hub):
    pull = changing(hub, fork=True, author="stranger")
    pull.comment_on("shop/cart.py", IN_TOTAL, f"/ripwire note {TEXT}", by="stranger")
    settle(pull)
    (answer,) = answers(pull)
    assert f"ripwire-action note {TOTAL} '{TEXT}'" in answer
    pull.push({NOTES: next(line for line in answer.splitlines() if line.startswith(TOTAL))})
    play(pull)
    assert notes(pull) == [(TOTAL, TEXT)] and "was committed" in answers(pull)[0]


def test_under_a_root_targets_start_there_and_a_file_outside_it_takes_no_note(hub):
    hub.commit(shop(root="app/") | {POLICY: "root: app\n"})
    pull = hub.open(shop(total=3, root="app/") | {"README": "Hello.\n"})
    pull.comment_on("app/shop/cart.py", IN_TOTAL, f"/ripwire note {TEXT}")
    pull.comment_on("README", 1, "/ripwire note Keep it short.")
    play(pull)
    click(pull)
    assert notes(pull, f"app/{NOTES}") == [(TOTAL, TEXT)]
    assert "analysed root, `app`" in answers(pull)[1]


def test_a_failure_to_read_the_repository_is_not_taken_for_a_wrong_target(hub):
    hub.commit(shop())
    pull = hub.open({"README": "Hello.\n"})
    pull.comment(f"/ripwire note Cart.count: {TEXT}")
    # The status is set first, and only the target needs the source files.
    hub.fail(lambda request: request.name == "git" and pull.status is not None, 500, times=ALWAYS)
    pull.run()
    assert answers(pull) == []
    hub.faults.clear()
    play(pull)
    assert len(pull.suggestions) == 1


@pytest.mark.parametrize(("line", "target"), [(None, "tax.py"), (1, "rate")])
def test_a_comment_on_the_whole_file_is_not_taken_for_one_on_its_first_line(hub, line, target):
    hub.commit(shop())
    pull = hub.open({"tax.py": "def rate():\n    return 19\n"})
    pull.comment_on("tax.py", line, f"/ripwire note {TEXT}")
    play(pull)
    assert f"a note on `{target}`." in answers(pull)[0]


def test_a_lone_maintainer_records_a_note_with_one_click_and_no_review(hub):
    pull = changing(hub, {POLICY: "approvals: 0\n"}, author="maintainer")
    pull.comment_on("shop/cart.py", IN_TOTAL, f"/ripwire note {TEXT}", by="maintainer")
    play(pull)
    click(pull)
    assert (notes(pull), pull.status.state) == ([(TOTAL, TEXT)], "success")
    pull.merge()
    later = hub.open(shop(total=4), author="maintainer")
    play(later)
    assert f"> {TEXT}" in later.threads[0].body
