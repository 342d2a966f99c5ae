import random
from dataclasses import replace
from types import SimpleNamespace

import pytest

from ripwire_action.memory.acks import ack_edits, locator, replacing
from ripwire_action.memory.ledger import HEADER, NO_REASON, format_row, read_ledger
from ripwire_action.memory.lines import apply_edits, slots, sorted_places
from ripwire_action.model.memory import SLOT, Edit, Row
from ripwire_action.model.report import Slot
from ripwire_action.model.repository import MAX_FILE_BYTES

KEY = "0123456789abcdef"


def only_row(text):
    ledger = read_ledger(text if isinstance(text, bytes) else text.encode())
    assert not ledger.problems
    [row] = ledger.rows.values()
    return row


def test_every_token_is_read_and_written_back():
    line = (
        f"ack params {KEY} 7 cid={'a' * 16} by=src now=7 was=4 prov=recon facet=self p=a/b.py:10 wire format"
    )
    row = only_row(line)
    assert row == Row(
        "params", KEY, 7, "wire format", "a" * 16, "src", 7, 4, "recon", "self", "a/b.py:10", line=1
    )
    assert format_row(row) == line


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        ("x=1 now=3 why", "x=1 now=3 why"),
        ("now=3 now=4 why", "now=4 why"),
        ("now=3 cid=ab why", "cid=ab why"),
        ("cid=xyz why", "cid=xyz why"),
        ("by=a<b why", "by=a<b why"),
        ("now=4294967296 why", "now=4294967296 why"),
        ("was=-1 why", "was=-1 why"),
        ("p= why", "p= why"),
        ("by=a cid=ab p=a was=1 now=2  two  spaces ", "two  spaces"),
        ("", ""),
    ],
)
def test_the_first_word_that_is_no_token_starts_the_reason(rest, reason):
    assert only_row(f"ack params {KEY} 7 {rest}").reason == reason


@pytest.mark.parametrize(
    "saved",
    [
        f"\ufeffack params {KEY} 7 why\n",
        f"ack params {KEY} 7 why\r\n",
        f"  ack\tparams   {KEY.upper()} 007\twhy  ",
        f"ack params {KEY[1:]} 7 why",
        f"\n \t\n# comment\n  # indented\nack params {KEY} 7 why\n\n",
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(saved):
    assert replace(only_row(saved), line=0) == Row("params", KEY, 7, "why")


def test_a_short_content_id_is_padded_and_a_zero_one_is_none():
    assert only_row(f"ack params {KEY} 7 cid=AB why").cid == "00000000000000ab"
    assert only_row(f"ack params {KEY} 7 cid=00 why").cid is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *(
            (f"ack params {KEY} {bad} why", "limit")
            for bad in ("-1", "+7", "7.0", "7x", "1e3", "\u0667", 2**32, "9" * 5000)
        ),
        *((f"ack params {bad} 7 why", "key") for bad in ("xyz", KEY + "0", "0x12", "-1")),
        (f"ack params {KEY}", "a row reads"),
        (f"ACK params {KEY} 7", "lower case"),
        *((marker, "conflict") for marker in ("<<<<<<< HEAD", "=======", ">>>>>>> topic", "||||||| base")),
    ],
)
def test_a_malformed_line_is_named_and_is_no_row(line, cause):
    ledger = read_ledger(f"# header\n{line}\nack params ff 1 sound\n".encode())
    [problem] = ledger.problems
    assert (problem.line, cause in problem.why) == (2, True)
    assert [row.reason for row in ledger.rows.values()] == ["sound"]


def test_the_largest_magnitude_is_read():
    assert only_row(f"ack params {KEY} {2**32 - 1} why").magnitude == 2**32 - 1


def test_a_quarantined_row_is_named_without_its_text_and_is_no_row():
    ledger = read_ledger(f"ack params {KEY} 7 fine \u202e really".encode())
    assert not ledger.rows
    assert "quarantined" in ledger.problems[0].why and "really" not in ledger.problems[0].why


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (f"ack params {KEY} 7".encode("utf-16"), "UTF-16"),
        (b"# header\rack params ff 7\r\n", "CR alone"),
        (b"#" * (MAX_FILE_BYTES + 1), "8 MB"),
    ],
    ids=["utf-16", "cr", "large"],
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    [problem] = read_ledger(data).problems
    assert (problem.line, cause in problem.why) == (1, True)


def test_magnitude_zero_without_an_origin_is_of_a_new_symbol():
    assert only_row(f"ack dead-code {KEY} 0").token == "dead-code:new-symbol"
    assert only_row(f"ack dead-code:preexisting {KEY} 0").token == "dead-code:preexisting"
    assert only_row(f"ack tangle {KEY} 1").token == "tangle"


def test_of_duplicates_the_first_of_the_largest_wins():
    lines = (f"ack params {KEY} {size} {why}\n" for size, why in ((6, "a"), (8, "b"), (8, "c"), (7, "d")))
    assert only_row("".join(lines)).reason == "b"


def ours(key=KEY, magnitude=7, reason="new"):
    return Row("params", key, magnitude, reason, prov="action")


def acked(data, *rows):
    return apply_edits(data, ack_edits(data, rows))


def test_a_new_file_gets_a_header_and_sorted_rows():
    lines = acked(None, ours("f" * 16), ours()).decode().splitlines()
    assert lines == [HEADER, format_row(ours()), format_row(ours("f" * 16))]


def test_a_row_goes_to_its_sorted_place():
    data = f"# h\nack nesting {'f' * 16} 5 a\nack params {'f' * 16} 6 b\n".encode()
    assert acked(data, ours()).decode().splitlines()[2] == format_row(ours())


def test_raising_replaces_the_row_and_its_duplicates_and_recalls_one_reason():
    data = f"ack params {KEY} 5 x\n# kept\nack params {KEY} 6 by=src facet=y old | prior: older\n".encode()
    assert (
        acked(data, ours()).decode()
        == f"# kept\nack params {KEY} 7 by=src prov=action facet=y new | prior: old\n"
    )


def test_raising_for_the_same_reason_keeps_it():
    data = f"ack params {KEY} 6 prov=action new | prior: old\n".encode()
    assert only_row(acked(data, ours())).reason == "new | prior: old"


def test_a_row_that_is_there_is_left_alone():
    data = acked(None, ours())
    assert ack_edits(data, [ours(reason="again"), ours(magnitude=6)]) == []


def test_another_tools_row_is_replaced_by_ours_since_it_is_held_to_another_count():
    assert only_row(acked(f"ack params {KEY} 7 old\n".encode(), ours())).prov == "action"


def test_of_namesakes_the_largest_is_written():
    assert only_row(acked(None, ours(magnitude=9), ours())).magnitude == 9


def test_raising_our_own_row_or_one_with_no_reason():
    assert only_row(acked(f"ack params {KEY} 6 prov=action\n".encode(), ours())) == replace(ours(), line=1)


def test_nothing_to_accept_makes_no_file():
    assert ack_edits(None, []) == []


@pytest.mark.parametrize(
    ("reason", "written"),
    [("now=9 x", '"now=9 x"'), ("by=a x", '"by=a x"'), ("x=9 y", "x=9 y"), ("now", "now"), ("", NO_REASON)],
)
def test_a_reason_is_quoted_only_if_it_would_be_read_as_a_token(reason, written):
    assert only_row(format_row(ours(reason=reason))).reason == written


@pytest.mark.parametrize("path", ["a b.py", "a<b.py", "a\x7f.py", "AKIA" + "Q7XR2M5VZ3TK6WJN" + ".py"])
def test_a_path_that_cannot_stand_in_a_row_gives_no_locator(path):
    assert locator(SimpleNamespace(path="a.py", line=3)) == "a.py:3"
    assert locator(SimpleNamespace(path=path, line=3)) is None


def test_dropping_a_row_writes_nothing_in_its_place():
    data = f"# h\nack params {KEY} 7 x\n".encode()
    assert apply_edits(data, replacing(read_ledger(data), ("params", KEY), None)) == b"# h\n"


@pytest.mark.parametrize(
    ("data", "edits", "edited"),
    [
        (b"a\r\nb", [(2, 0, "x")], b"a\r\nx\r\nb"),
        (b"a\r\nb", [(3, 0, "x")], b"a\r\nb\r\nx\r\n"),
        (b"a\nb\n", [(3, 0, "x")], b"a\nb\nx\n"),
        (b"b", [(2, 0, "x")], b"b\nx\n"),
        (b"a\nb", [(2, 1, "y"), (3, 0, "x")], b"a\ny\nx\n"),
        (b"a\nb\n", [(1, 1, "y"), (1, 0, "x")], b"x\ny\nb\n"),
    ],
)
def test_an_edit_ends_its_lines_as_the_file_does_and_insertions_go_above_replacements(data, edits, edited):
    assert apply_edits(data, [Edit("", line, removes, (text,)) for line, removes, text in edits]) == edited


def test_a_comment_does_not_decide_a_rows_place():
    assert sorted_places(["# header", "!a", "!c"])("!b") == 3


def test_only_a_slot_line_is_a_slot():
    assert slots("f", f"# other\n{SLOT} 1\n".encode()) == [Slot("f", 2)]


@pytest.mark.parametrize("data", [b"#" * MAX_FILE_BYTES, b"# one line\r"], ids=["at the limit", "one CR"])
def test_a_file_that_can_just_be_read_has_no_problem(data):
    assert read_ledger(data).problems == ()


PIECES = [
    b"ack",
    b"params",
    b"tangle",
    KEY.encode(),
    b"ff",
    b"7",
    b"0",
    b"-1",
    b"#",
    b"cid=ab",
    b"now=1",
    b"p=a:1",
]
PIECES += [b"\t", b"\r", b"\xff", b"\x00", b"\x0b", b"\x1c", "\u2028é".encode(), b"=======", b""]


def random_ledger(rng):
    lines = [b" ".join(rng.choices(PIECES, k=rng.randrange(7))) for _ in range(rng.randrange(6))]
    lines += [b"ack %b %x 3 x=1 why" % (rng.choice(PIECES[1:3]), rng.getrandbits(64)) for _ in range(3)]
    rng.shuffle(lines)
    ending = rng.choice([b"\n", b"\r\n"])
    return rng.choice([b"", b"\xef\xbb\xbf"]) + ending.join(lines) + rng.choice([b"", ending])


def test_adding_a_row_keeps_every_other_byte_and_every_other_row():
    rng = random.Random(2)
    for _ in range(400):
        data, new = random_ledger(rng), ours(f"{rng.getrandbits(64):016x}")
        after = acked(data, new)
        line = format_row(new).encode()
        rest = after.replace(line + b"\r\n", b"").replace(line + b"\n", b"")
        assert rest in (data, data + b"\n", data + b"\r\n")
        was, now = read_ledger(data), read_ledger(after)
        assert now.rows.keys() == was.rows.keys() | {("params", new.key)}
        assert len(now.problems) == len(was.problems)


def test_whatever_is_read_is_written_back_with_the_same_meaning():
    rng = random.Random(3)
    for _ in range(400):
        for row in read_ledger(random_ledger(rng)).rows.values():
            again = only_row(format_row(row).encode(errors="surrogateescape"))
            assert replace(again, reason="", line=0) == replace(row, reason="", line=0)
