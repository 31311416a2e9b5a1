"""Sequence variants by shape: dbSNP numbers, HGVS names and the older spellings."""

import re

from kbcurate.vocab.mentions import Mention

_AMINO_ACIDS = {
    "Ala": "A", "Arg": "R", "Asn": "N", "Asp": "D", "Cys": "C", "Gln": "Q", "Glu": "E",
    "Gly": "G", "His": "H", "Ile": "I", "Leu": "L", "Lys": "K", "Met": "M", "Phe": "F",
    "Pro": "P", "Ser": "S", "Thr": "T", "Trp": "W", "Tyr": "Y", "Val": "V", "Ter": "X",
}  # fmt: skip
_LONG = f"(?:{'|'.join(_AMINO_ACIDS)})"
_SHORT = "[ACDEFGHIKLMNPQRSTVWY]"
_SIGN = "[-+‐‑–−]"
_ARROW = r"\s?(?:-{0,2}\s?>|→|/)\s?"
_POSITION = rf"\d{{1,9}}(?:\s?{_SIGN}\s?\d{{1,5}})?(?:_\d{{1,9}}(?:{_SIGN}\d{{1,5}})?)?"
_CHANGE = rf"\s?(?:[ACGT]{_ARROW}[ACGT]|(?:delins|del|ins|dup)(?:[ACGT]{{1,30}}|\d{{1,5}})?)"
_PROTEIN_END = rf"(?:{_LONG}|{_SHORT})?(?:fs(?:Ter|\*|X)?\d{{0,3}}|del|dup|\*|X)"

_VARIANT = re.compile(
    r"(?<![^\W_])(?:[rR]s\d{2,10}(?!\d)|(?:"
    + "|".join(
        (
            rf"(?:[cgm]\.\s?\*?|IVS\s?|nt\s?)?{_SIGN}?{_POSITION}{_CHANGE}",
            rf"(?:p\.\s?)?{_LONG}\(?\d{{1,4}}\)?(?:{_PROTEIN_END}|{_LONG})",
            rf"p\.\s?\((?:{_LONG}|{_SHORT})\d{{1,4}}(?:{_PROTEIN_END}|{_LONG}|{_SHORT})\)",
            rf"(?:p\.\s?{_SHORT}\d{{1,4}}|{_SHORT}\d{{2,4}})(?:{_PROTEIN_END}|{_SHORT})",
            rf"codon \d{{1,4}}(?: \({_LONG}{_ARROW}{_LONG}\))?",
            r"chr(?:\d\d?|[XY]):\d(?:,?\d){4,8}",
            r"del\d{4,6}|[ACGT]\d{5}[ACGT]",
        )
    )
    + r")(?![^\W_]))"
)
_DIGITS = re.compile(r"\d")


def find_variants(text: str) -> list[Mention]:
    if not _DIGITS.search(text):
        return []
    return [Mention(_tidy(match[0]), *match.span()) for match in _VARIANT.finditer(text)]


def variant_key(name: str) -> str:
    """The same for the usual spellings of a variant, such as `p.(Ile157Thr)` and `I157T`."""
    key = re.sub(r"^[cgmp]\.|[\s()]", "", _tidy(name.strip()), flags=re.IGNORECASE)
    key = re.sub(_LONG, lambda acid: _AMINO_ACIDS[acid[0].title()], key, flags=re.IGNORECASE)
    key = key.upper().replace("*", "X").replace("/", ">")
    return re.sub(r"(?<=\d)(DEL|DUP)[ACGT]+$|[A-Z]?(FS)X?\d*$", r"\1\2", key)


def _tidy(printed: str) -> str:
    if printed[:2].lower() == "rs":
        return printed.lower()
    name = re.sub(r"\s?(?:-{0,2}\s?>|→)\s?", ">", re.sub("[‐‑–−]", "-", printed))
    return name if name.startswith("codon") else "".join(name.split())
