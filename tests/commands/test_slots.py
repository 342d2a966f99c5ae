import difflib
import random

from ripwire_action.memory.lines import apply_edits, slots, sorted_places, split_lines
from ripwire_action.model.memory import LEDGER, SLOT, Edit
from ripwire_action.model.pull import ChangedFile
from ripwire_action.review.anchors import hunks
from ripwire_action.review.slots import Layout, Wanted


def saved(lines):
    return "".join(f"{line}\n" for line in lines).encode()


def diff(base, data):
    patch = list(difflib.unified_diff(base, split_lines(data), lineterm=""))[2:]
    return ChangedFile(LEDGER, None, "\n".join(patch))


def layout(base, data, adds, drops, patch=True):
    lines = split_lines(data)
    edits = [Edit(LEDGER, sorted_places(lines)(row), 0, (row,)) for row in adds]
    edits += [Edit(LEDGER, lines.index(row) + 1, 1, ()) for row in drops]
    wanted = [Wanted(edit, "key", may_commit=True, movable=False) for edit in edits]
    return Layout(
        data, diff(base, data) if patch else None, [slot.line for slot in slots(LEDGER, data)], wanted
    )


def test_one_slot_commit_and_one_batch_make_exactly_the_wanted_edits():
    chance = random.Random(7)
    commits = 0
    for _ in range(300):
        rows = [f"row {n:03}" for n in chance.sample(range(1000), 40)]
        base, own, adds = sorted(rows[:30]), rows[30 : chance.randint(30, 33)], rows[chance.randint(35, 39) :]
        drops = chance.sample(base, chance.randrange(8))
        data = saved(sorted(base + own))
        if committed := layout(base, data, adds, drops).with_new_slots():
            assert [line for line in split_lines(committed) if line != SLOT] == split_lines(data)
            data, commits = committed, commits + 1

        placed = layout(base, data, adds, drops)
        assert placed.with_new_slots() is None and not placed.unplaced
        suggestions = placed.suggestions()
        for one in suggestions:
            assert any(one.start in hunk.lines and one.end in hunk.lines for hunk in hunks(diff(base, data)))
        edits = [Edit(LEDGER, one.start, one.end - one.start + 1, one.lines) for one in suggestions]
        assert apply_edits(data, edits) == saved(sorted({*base, *own, *adds} - {*drops}))
    assert commits > 200


def test_a_slot_that_github_shows_no_patch_for_is_not_committed_again():
    placed = layout(["a", "c"], saved(["a", SLOT, "c"]), ["b"], [], patch=False)
    assert (placed.with_new_slots(), placed.suggestions(), placed.unplaced) == (None, [], {"key"})
