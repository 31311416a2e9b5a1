import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbcurate.findings import NOT_REPORTED
from kbcurate.sheets.formtext import data_items, plain_text

BOTH = ("target_condition", "reference_standard")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Fenstrip; Quickfen", ["Fenstrip", "Quickfen"]),
        ("<p>Fenstrip</p><p><b>Quickfen</b></p>", ["Fenstrip", "Quickfen"]),
        ("- Fenstrip\n- Quickfen", ["Fenstrip", "Quickfen"]),
        ("Fenstrip and Quickfen", ["Fenstrip", "Quickfen"]),
        ("smear, culture and PCR", ["smear", "culture", "PCR"]),
        ("haematoxylin and eosin", ["haematoxylin and eosin"]),
        ("Fenstrip (Acme; Leeds, UK)", ["Fenstrip (Acme; Leeds, UK)"]),
        ("1,3-beta-D-glucan", ["1,3-beta-D-glucan"]),
        ("S. Typhi IgM; titre <1:80", ["S. Typhi IgM", "titre <1:80"]),
        ("Fenstrip. The readers were blinded.", ["Fenstrip"]),
        ("Fenstrip. The index test was read first. Reference standard was next.", ["Fenstrip"]),
        ("Fenstrip; Other: dipstick", ["Fenstrip", "dipstick"]),
        ("Name: Fenstrip\nBlinding: yes\nThreshold: 20 U", ["Fenstrip"]),
        (
            "Swab site: not reported Trade name of the RDT: Fen In-Line Strip A (Acme) "
            "Type of RDT: EIA",
            ["Fen In-Line Strip A", "EIA"],
        ),
        ("Not stated", [NOT_REPORTED]),
    ],
)
def test_splits_lists_and_labelled_parts(text, values):
    assert data_items(plain_text(text), ("index_test",)) == tuple(("index_test", v) for v in values)


@pytest.mark.parametrize(
    "text",
    [
        "<p>Target condition: marsh fever, reference standard: culture. Readers were blind.</p>",
        "Target condition marsh fever\nReference standard: culture",
        "Target condition marsh fever Reference standard: culture",
        "marsh fever. Reference standard(s): culture",
        "The target condition was marsh fever. The reference standard was culture.",
    ],
)
def test_one_cell_holds_two_fields(text):
    assert data_items(plain_text(text), BOTH) == ((BOTH[0], "marsh fever"), (BOTH[1], "culture"))


def test_does_not_guess_which_of_two_fields_unlabelled_text_is():
    assert data_items("marsh fever by culture", BOTH) == ()


@given(st.lists(st.sampled_from([*"aB:;,.()\n ", "Target condition", "<p>", " and "]), max_size=30))
def test_every_value_is_part_of_the_text(pieces):
    text = plain_text("".join(pieces))
    for _, value in data_items(text, BOTH):
        assert value
        assert value == NOT_REPORTED or value in text
