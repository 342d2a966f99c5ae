from dataclasses import field, replace

from ripwire_action.model.record import record


@record
class Point:
    x: int
    secret: str = field(default="", repr=False)


@record
class Twin:
    x: int
    secret: str = ""


@record(eq=False)
class Unique:
    x: int


def test_records_of_one_type_are_equal_by_their_values():
    assert {Point(1, "a")} == {replace(Point(2, "a"), x=1)}
    assert Point(1, "a") != Point(1, "b")
    assert Point(1) != Twin(1)


def test_a_record_can_be_itself_alone():
    assert len({Unique(1), Unique(1)}) == 2


def test_a_field_can_be_kept_out_of_logs():
    assert repr(Point(1, "token")) == "Point(x=1)"
