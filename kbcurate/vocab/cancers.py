"""Cancers by site or type, named as penetrance databases name them: "breast", "melanoma"."""

import re

from kbcurate.vocab.mentions import Mention
from kbcurate.vocab.vocabulary import Vocabulary

ANY = "any"

# A site names a cancer when a word such as "carcinoma" goes with it.
_SITES = """
adrenal: adrenal gland
adrenocortical: adrenal cortical, adrenal cortex
anal: anus
appendiceal
biliary: biliary tract, bile duct, gallbladder, gall bladder, hepatobiliary, hepatobiliary tract
bladder: urinary bladder
bone
brain
breast: mammary, female breast
central nervous system: cns, nervous system
cervical: cervix, cervix uteri, uterine cervix
colorectal: colon, colonic, rectal, rectum, colorectum, large bowel, bowel, large intestine
connective tissue
contralateral breast
endocrine
endometrial: endometrium, uterine, uterus, corpus uteri, uterine body, uterine corpus
esophageal: oesophageal, esophagus, oesophagus
extracolonic
eye: ocular
fallopian tube: tubal
gastric: stomach
gastrointestinal: gi, digestive, digestive tract, gastrointestinal tract, gastro intestinal
gynecological: gynaecological, gynecologic, gynaecologic
head and neck
hematologic: haematologic, hematological, haematological, hematopoietic, haematopoietic
kidney: renal, renal cell
laryngeal: larynx
liver: hepatic, hepatocellular
lower digestive: digestive lower, lower gastrointestinal
lung: pulmonary, bronchus
male breast
nasopharyngeal: nasopharynx
neuroendocrine
non-melanoma skin: nonmelanoma skin, non melanomatous skin, skin non melanoma
oral: oral cavity, mouth, buccal cavity, lip, tongue
ovarian: ovary, ovaries, tubo ovarian
pancreatic: pancreas
parathyroid
peritoneal: peritoneum
pharyngeal: pharynx, oropharyngeal
pituitary
prostate: prostatic
respiratory: respiratory tract
sebaceous
skin: cutaneous
small intestine: small bowel, small intestinal, duodenal, duodenum
testicular: testis, testes, testicular germ cell
thyroid
unknown primary
upper digestive: digestive upper, upper gastrointestinal, upper aerodigestive,
    upper aerodigestive tract
urinary: urinary tract, urothelial, upper urinary tract, ureter, ureteral, renal pelvis, urologic
vulvar: vulva
"""
_TYPES = """
any: any cancer, all cancer, all cancers combined, overall cancer, cancer overall, total cancer,
    any malignancy, all malignancies, any tumor, any tumour, any site, all site, any type of cancer,
    all types of cancer, all cancer type, cancer at any site, cancer of any type
basal cell carcinoma: basal cell cancer
biliary: cholangiocarcinoma
colorectal adenoma: adenoma, adenomatous polyp
desmoid
ewing sarcoma: ewing s sarcoma
gastrointestinal stromal tumor: gastrointestinal stromal tumour
glioma: glioblastoma, astrocytoma
hodgkin lymphoma: hodgkin s lymphoma, hodgkin disease, hodgkin s disease
leukemia: leukaemia
lymphoma
medulloblastoma
melanoma: cutaneous melanoma, cutaneous malignant melanoma
meningioma
mesothelioma
myeloma: multiple myeloma
neuroblastoma
non-hodgkin lymphoma: non hodgkin s lymphoma, b cell lymphoma, t cell lymphoma,
    follicular lymphoma, mantle cell lymphoma, lymphocytic lymphoma
osteosarcoma
other: other cancer, other malignancies, other tumor, other tumour, other site
paraganglioma
pheochromocytoma: phaeochromocytoma
retinoblastoma
rhabdomyosarcoma
sarcoma
soft tissue sarcoma
uveal melanoma: ocular melanoma
wilms tumor: wilms tumour, wilms s tumor, nephroblastoma
"""
ABBREVIATIONS = {
    "AML": "leukemia", "BCC": "basal cell carcinoma", "CBC": "contralateral breast",
    "CLL": "leukemia", "CRC": "colorectal", "EOC": "ovarian", "ESCC": "esophageal",
    "GIST": "gastrointestinal stromal tumor", "HCC": "liver", "HNSCC": "head and neck",
    "NHL": "non-hodgkin lymphoma", "NSCLC": "lung", "PDAC": "pancreatic", "PrCa": "prostate",
    "RCC": "kidney", "TGCT": "testicular", "TNBC": "breast",
}  # fmt: skip

_WORD = re.compile(r"[^\W_]+")
_HEAD = r"(?:cancer|\w{0,12}carcinoma|tumou?r|malignanc|neoplas)"
_HEAD_AFTER = re.compile(rf"(?:[\s-]\w{{1,12}}){{0,2}}?[\s-]{_HEAD}\w{{0,3}}", re.IGNORECASE)
_HEAD_BEFORE = re.compile(rf"{_HEAD}\w{{0,3}} (?:of|in)(?: the)? $", re.IGNORECASE)
_CONJUNCTION = re.compile(r"\s?[,/-]?\s?(?:(?:and/or|and|or|&) )?(?:the )?")
_EXCLUDED = re.compile(r"\b(?:except|excluding|other than|non[- ]?$)", re.IGNORECASE)
_GENERIC = frozenset({"cancer", "cancers", "malignancy", "malignancies"})
_LINKING_WORDS = frozenset({"and", "or", "in", "of", "with", "for", "to"})
_LONGEST_NAME = 5  # In words.


def _words(name: str) -> str:
    return " ".join(_WORD.findall(name.lower()))


def _synonyms(listing: str) -> dict[str, str]:
    synonyms: dict[str, str] = {}
    for line in listing.replace("\n    ", " ").strip().splitlines():
        name, _, others = line.partition(": ")
        synonyms |= {_words(term): name for term in (name, *others.split(", ")) if term}
    return synonyms


_SITE_NAMES = _synonyms(_SITES)
_TYPE_NAMES = {
    term: name
    for term, name in _synonyms(_TYPES).items()
    if term not in _SITE_NAMES and term not in (ANY, "other")
}
_FIRST_WORDS = frozenset(term.split()[0] for term in (*_SITE_NAMES, *_TYPE_NAMES)) | _GENERIC


def canonical_cancer(name: str, vocabulary: Vocabulary) -> str | None:
    """The built-in or imported name for a label such as "Colon Cancer"; several are joined."""
    if _words(name) in (ANY, "all", "overall"):
        return ANY
    found = find_cancers(name, vocabulary)
    if any(_EXCLUDED.search(name, 0, mention.start) for mention in found[-2:]):
        return None  # "All except breast" must not become "breast".
    names = dict.fromkeys(mention.name for mention in found)
    return ", ".join(names) or vocabulary.cancers.get(name.strip().lower())


def find_cancers(text: str, vocabulary: Vocabulary) -> list[Mention]:
    """Cancers in order. A bare site ("breast") or a bare "cancer" is not `sure`."""
    words = list(_WORD.finditer(text))
    lowered = [word[0].lower() for word in words]
    imported = vocabulary.first_words_of_cancers
    found: list[Mention] = []
    for index, word in enumerate(words):
        if found and word.start() < found[-1].end:
            continue
        first = lowered[index]
        if abbreviated := ABBREVIATIONS.get(word[0].removesuffix("s")):
            found.append(Mention(abbreviated, *word.span()))
        elif first in _FIRST_WORDS or first[:-1] in _FIRST_WORDS or first in imported:
            ahead = slice(index, index + _LONGEST_NAME)
            found += _longest_name(text, words[ahead], lowered[ahead], vocabulary)
    return _share_heads(text, found)


def _longest_name(
    text: str, words: list[re.Match[str]], lowered: list[str], vocabulary: Vocabulary
) -> list[Mention]:
    start = words[0].start()
    for length in range(len(words), 0, -1):
        term, end = " ".join(lowered[:length]), words[length - 1].end()
        if name := _TYPE_NAMES.get(term) or _TYPE_NAMES.get(term.removesuffix("s")):
            return [Mention(name, start, end)]
        if name := _SITE_NAMES.get(term):
            return [_site(text, Mention(name, start, end))]
        if term in _GENERIC:
            return (
                [] if re.match(r" of\b", text[end : end + 4]) else [Mention(ANY, start, end, False)]
            )
        if name := vocabulary.cancers.get(text[start:end].lower()):
            # Imported lists say "breast carcinoma" too; one site must keep one name.
            built_in = [m.name for m in find_cancers(name, Vocabulary()) if m.sure]
            return [Mention(built_in[0] if built_in else name, start, end)]
    return []


def _site(text: str, site: Mention) -> Mention:
    if head := _HEAD_AFTER.match(text, site.end):
        between = _WORD.findall(head[0].lower())[:-1]
        if not any(word in _FIRST_WORDS or word in _LINKING_WORDS for word in between):
            return site._replace(end=head.end())
    return site._replace(sure=bool(_HEAD_BEFORE.search(text, max(site.start - 30, 0), site.start)))


def _share_heads(text: str, found: list[Mention]) -> list[Mention]:
    """In "breast and ovarian cancer" and "cancer of the colon or ovary" both sites are cancers."""
    pairs = [(index, index + 1) for index in range(len(found) - 1)]
    joined = [p for p in pairs if _CONJUNCTION.fullmatch(text, found[p[0]].end, found[p[1]].start)]
    for site, neighbour in [*reversed(joined), *((b, a) for a, b in joined)]:
        if found[neighbour].sure and found[site].name != ANY:
            found[site] = found[site]._replace(sure=True)
    return found
