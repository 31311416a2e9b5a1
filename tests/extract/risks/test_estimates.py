import random

import pytest

from kbcurate.extract.risks.estimates import find_p_value, scan, uses_decimal_commas

INTERVALS = (
    " (95% CI, {}-{})", "; 95% CI {} to {}", " ({}–{})", " [{}; {}]", " ({}, {})", ", {} − {}",
    ", 95%CI={}~{}", " (95 % confidence interval [CI]: {}–{})", "^a (CI 95% {}-{})",
    " for women (95% CI {}, {})", " (P = 0.003; 95% c.i. {}-{})",
)  # fmt: skip
NOISE = ("", "; P = 2.1 × 10^−8", ", p<.001", "; Ptrend=4e-5", " [12]^b")


def found(text):
    numbers, _ = scan(text, uses_decimal_commas(text))
    return [(number.value, number.lower, number.upper) for number in numbers]


@pytest.mark.parametrize("point", [".", "·", ","])
def test_an_estimate_keeps_its_bounds_however_they_are_printed(point):
    chance = random.Random(7)
    for _ in range(400):
        lower, value, upper = (n / 100 for n in sorted(chance.sample(range(1, 9000), 3)))
        printed = [f"{n:.2f}".replace(".", point) for n in (value, lower, upper)]
        text = f"OR {printed[0]}{chance.choice(INTERVALS).format(*printed[1:])}"
        assert found(text + chance.choice(NOISE))[0] == (value, lower, upper), text


def test_any_text_gives_only_numbers_that_it_prints():
    chance = random.Random(11)
    pieces = [
        "OR",
        "95% CI",
        "P=",
        "(",
        ")",
        "[",
        "-",
        " to ",
        ", ",
        " ",
        "%",
        "×10",
        "∞",
        "^",
        "e",
    ]
    for _ in range(2000):
        text = "".join(chance.choices([*pieces, "1.5", "0.25", "12", "."], k=12))
        for number in scan(text)[0]:
            digits = text[number.start : number.end].replace(" ", "").rstrip("%")
            assert number.value == float(digits), text
            assert number.start < number.end <= number.stop <= len(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("18.5; 95% CI, 2.5-1,808.1", [(18.5, 2.5, 1808.1)]),
        ("57; CL, 2.5, 557", [(57, 2.5, 557)]),
        ("9.1 (95% CI 1.1 to Inf)", [(9.1, 1.1, None)]),
        ("2.0 (95% CI 2.5-3.0)", [(2.0, 2.5, 3.0)]),
        ("2.0 (25-30)", [(2.0, None, None)]),
        ("2,5 (95% CI 1.2-4.0)", []),
        ("risk 12. 7", [(12.7, None, None)]),
        ("from 1.3- to 1.5-fold, P = 0.02", []),
    ],
)
def test_edge_cases(text, expected):
    assert found(text) == expected


def test_p_values():
    assert find_p_value("(1.1-1.3), P = 2.5 × 10^−8)") == pytest.approx(2.5e-8)
    assert find_p_value("4E-03", bare=True) == pytest.approx(0.004)
    assert find_p_value("(1.1-1.3)") is None
