import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbcurate.sheets.cells import Percent
from kbcurate.sheets.numbers import (
    UnreadableError,
    decimal_mark,
    read_count,
    read_interval,
    read_number,
)


@pytest.mark.parametrize(
    ("cell", "mark", "number"),
    [
        ("2,056", ".", 2056),
        ("2,056", ",", 2.056),
        ("1,55", None, 1.55),
        ("0,125", None, 0.125),
        ("1.234", None, 1.234),
        ("1.234,5", ",", 1234.5),
        ("1 234.5", ".", 1234.5),
        ("\xa02.38", ".", 2.38),
        ("2·38", None, 2.38),
        ("４．２５", None, 4.25),
        ("0", None, 0),
        (2.056, ",", 2.056),
        ("", None, None),
        ("NA", None, None),
    ],
)
def test_reads_numbers_as_typed(cell, mark, number):
    assert read_number(cell, mark) == number


@pytest.mark.parametrize(
    ("cell", "mark"),
    [
        ("2,056", None),
        ("1.234", ","),
        *((cell, ".") for cell in ("∞", "inf", ">9", "32 – 54", "47%", "1.5²", "1e999", True)),
    ],
)
def test_refuses_what_is_not_one_sure_number(cell, mark):
    with pytest.raises(UnreadableError):
        read_number(cell, mark)


def test_a_percentage_is_read_where_one_belongs():
    assert read_number("47 %", None, percent=True) == 47
    assert read_number(Percent(0.473), ",", percent=True) == 47.3


def test_a_percentage_from_a_workbook_is_never_taken_for_thousands():
    assert read_number(Percent(0.47125), ",", percent=True) == 47.125


def test_counts_are_whole():
    assert read_count("2,056", None) == read_count("2.056", ",") == 2056
    for cell in ("160.033", "-1", "9" * 12):
        with pytest.raises(UnreadableError):
            read_count(cell, ".")


@pytest.mark.parametrize(
    "cell", ["[1.2-3.4]", "1.2 to 3.4", "(1,2–3,4)", "1.2, 3.4", "1.2,3.4", "95% CI 1.2-3.4"]
)
def test_reads_intervals(cell):
    assert read_interval(cell, None) == (1.2, 3.4)


def test_the_decimal_mark_comes_from_numbers_that_leave_no_doubt():
    assert decimal_mark(["2,056", "1.5"]) == "."
    assert decimal_mark(["2,056", "1,5"]) == ","
    assert decimal_mark(["2,056", "7"]) is None
    assert decimal_mark(["1.5", "1,5"]) is None


@given(st.decimals(0, 10**7, places=3), st.sampled_from(".,"))
def test_any_number_survives_either_notation(number, mark):
    assert read_number(str(number).replace(".", mark), mark) == float(number)


@given(st.text("0123456789.,-–%[]() eE٣", max_size=14), st.sampled_from([".", ",", None]))
def test_odd_text_is_read_or_refused(text, mark):
    for read in (read_number, read_count, read_interval):
        with contextlib.suppress(UnreadableError):
            assert isinstance(read(text, mark), int | float | tuple | None)
