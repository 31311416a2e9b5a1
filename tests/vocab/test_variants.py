import pytest

from kbcurate.vocab.variants import find_variants, variant_key


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("Rs123456", "rs123456"),
        ("c.4321 T > G", "c.4321T>G"),
        ("c.68‐9T-->A", "c.68-9T>A"),
        ("−160C/A", "-160C/A"),
        ("999delAG", "999delAG"),
        ("IVS10-6T>G", "IVS10-6T>G"),
        ("p.(Ser12Cys)", "p.(Ser12Cys)"),
        ("p.Arg21dup", "p.Arg21dup"),
        ("K3326*", "K3326*"),
        ("G84E", "G84E"),
        ("codon 12", "codon 12"),
    ],
)
def test_finds_a_variant_with_its_span(printed, name):
    [found] = find_variants(f"carriers of {printed}, who")
    assert (found.name, found.start, found.end) == (name, 12, 12 + len(printed))


def test_other_codes_are_no_variants():
    assert find_variants("T2D in 12 of 95% CI 1.2-3.4, RAD51C, 8q24 and Table S12") == []


@pytest.mark.parametrize(
    "spellings",
    [
        ("p.(Ile157Thr)", "I157T", "p.I157T", "ile157thr"),
        ("c.1100delC", "1100delC", "c.1100del", "1100 delC"),
        ("c.7271T>G", "7271T → G", "7271T/G"),
        ("p.Lys3326Ter", "K3326X", "K3326*"),
    ],
)
def test_spellings_share_a_key(spellings):
    assert len(set(map(variant_key, spellings))) == 1


def test_different_changes_at_one_position_differ():
    assert variant_key("R175H") != variant_key("p.Arg175Gly")
