"""Gene symbols: the hereditary-cancer genes by name, and any other by shape and context."""

import re

from kbcurate.vocab.mentions import Mention
from kbcurate.vocab.variants import find_variants
from kbcurate.vocab.vocabulary import Vocabulary

# Each HGNC symbol, followed by the aliases that papers use for it.
_HEREDITARY = """
ABRAXAS1=FAM175A=CCDC98=Abraxas ACD AIP AKT1 ALK ANKRD26 APC ATM ATR AXIN2 BABAM1=MERIT40 BABAM2
BAP1 BARD1 BLM=RECQL3 BMPR1A BRAF BRCA1 BRCA2=FANCD1 BRIP1=BACH1=FANCJ BUB1B CASP8 CASR CBL
CDC73=HRPT2 CDH1=E-cadherin CDK4 CDKN1B CDKN1C CDKN2A=p16=P16=p16INK4a=p16INK4A=INK4A=p14ARF
CDKN2B CEBPA CHEK1=CHK1 CHEK2=CHK2=Chk2 CTNNA1 CYLD DDB2 DDX41 DICER1 DIS3L2 DKC1 EGFR EGLN1
ELAC2=HPC2 EPCAM=TACSTD1=EpCAM ERBB2 ERCC1 ERCC2=XPD ERCC3=XPB ERCC4=XPF ERCC5=XPG ETV6 EXO1 EXT1
EXT2 FANCA FANCB FANCC FANCD2 FANCE FANCF FANCG FANCI FANCL FANCM FGFR2 FH FLCN GALNT12 GATA2 GEN1
GPC3 GREM1 HNF1A HNF1B HOXB13 HRAS=HRAS1 KIF1B KIT KRAS LZTR1 MAX MBD4 MC1R MDM2 MEN1 MET MITF
MLH1=hMLH1 MLH3=hMLH3 MRE11=MRE11A MSH2=hMSH2 MSH3=hMSH3 MSH6=hMSH6=GTBP MSR1 MUTYH=MYH=hMYH
NBN=NBS1 NF1 NF2 NOD2=CARD15 NRAS NTHL1 OGG1=hOGG1 PALB2=FANCN PALLD PAX5 PDGFRA PHOX2B PIK3CA
PMS1=hPMS1 PMS2=hPMS2 POLD1 POLE POLH POT1 PPM1D PRKAR1A PRSS1 PTCH1=PTCH PTEN=MMAC1 PTPN11 RAD50
RAD51 RAD51B=RAD51L1 RAD51C=FANCO RAD51D=RAD51L3 RB1 RECQL=RECQL1 RECQL4 REST RET RHBDF2 RINT1
RNASEL RNF43 RPS20 RTEL1 RUNX1 SAMD9 SAMD9L SBDS SDHA SDHAF2 SDHB SDHC SDHD SLX4=FANCP
SMAD4=DPC4=MADH4 SMARCA4 SMARCB1 SMARCE1 SPINK1 STK11=LKB1 SUFU TERC TERF2IP TERT=hTERT TGFBR1
TINF2 TMEM127 TP53=p53=P53 TRIM28 TSC1 TSC2 UIMC1=RAP80 VHL WRN WT1 XPA XPC XRCC1 XRCC2 XRCC3
"""
BUILT_IN = {name: entry.split("=")[0] for entry in _HEREDITARY.split() for name in entry.split("=")}

# Shaped like a symbol, and sometimes a real one, but in these papers nearly always something else.
_OTHER_WORDS = """
AA AC ACMG AG AJ ALL AND ASCO AT AUC BC BMI CA CADD CC CEU CG CHB CHR CI CIMBA CL CNV COVID19 CR CRC
CT DCIS DNA EAF EBV EOC ER EUR FDR FFPE GA GC GENE GG GI GRCH37 GRCH38 GT GWA GWAS HBOC HBV HCV HER2
HG18 HG19 HG38 HIV HLA HNPCC HPV HR HWE ID II III IV JPT LD LOF LOH LP MAF MHC MMR MRI MSI NA NCBI
NCCN ND NGS NHW NR NS OC OF OR OS PC PCR PFS PR PRS PSA PTV PV QC RAF REF RFLP RNA RR SD SE SIR SMR
SNP SNV T1D T2D TA TC TCGA TG THE TNBC TT UK US USA UTR VNTR VUS WES WGS WT YRI
"""
NOT_GENES = frozenset(_OTHER_WORDS.split())
_FAMILY = re.compile(
    r"(?:ABC[A-G]|ADAMTS|ADH|ALDH|BCL|CASP|CCN[A-E]|CDH|CDKN?|CHRN[AB]|COL|CTLA|CYP|ERCC|ESR|FGFR?|"
    r"FOX[A-Q]|GST[AMOPT]|HOX[A-D]|HSD|IGF(?:BP)?|IL|IRF|KCN[A-Q]|KLK|MAP\dK|MMP|NAT|NQO|PARP|"
    r"PTGS|PTPN|SLC|SMAD|SOD|SRD|STAT|SULT|TGFBR?|TLR|TMEM|TNF[A-Z]{0,3}|UGT|XRCC|ZNF)\d\w{0,5}|"
    r"HLA-\w+|C\w\d?orf\d+|APOE|COMT|MGMT|MSMB|MTHFR|MTRR|PPARG|TYMS|VDR|VEGFA?"
)
_NUMBERED_THING = re.compile(
    r"(?:OR|HR|RR|CI|SIR|SNP|GWAS?|CHR|IVS|NM|NP|ICD|PC|RS|PMC|RP|STEP|STAGE|NHS|WTCCC)\d+"
)

_SYMBOL = re.compile(
    r"(?<![^\W_])(?:E-cadherin|Abraxas|Chk2|EpCAM|p(?:53|1[46](?:INK4[aA]|ARF)?)|"
    r"C(?:\d\d?|[XY])orf\d{1,3}|HLA-[A-Z]{1,4}\d?|NKX\d-\d|"
    r"h?[A-Z][A-Z\d]{1,14}(?:-AS\d)?)(?![^\W_])"
    r"(?P<siblings>(?:(?:/| (?:and/or|and|or) )(?:\d|[A-D])(?![\w%]|[.,]\d|\s?>)){0,3})"
)
_GENE_AFTER = re.compile(
    r"\)?[ *:-]\(?(?:[Gg]enes?\b|geno|locus|loci|muta|splic|h\w{3,5}zyg|[ACGT]/?[ACGT] geno|"
    r"varia|polymorph|SNP|allel|haplotype|carrier|germ-?line|promoter|intron|exon|missense|"
    r"truncating|pathogenic|null\b|rs\d|[cp]\.)"
)
_GENE_BEFORE = re.compile(
    r"(?:\bgenes?,?|\b(?:introns?|exons?)(?: \d\d?)? of|stream (?:of|from)|\bnear|"
    r"encompassing|\bloc(?:us|i)|\bencod\w+|"
    r"(?:\brs\d+|SNPs?|variants?|mutations?|polymorphisms?)(?: (?:in|at|of|within))?)"
    r"(?: the)?[ (/]{1,2}$"
)
_CONTEXT_WIDTH = 30


def canonical_gene(name: str, vocabulary: Vocabulary) -> str | None:
    """The HGNC symbol for a known symbol or alias, in any letter case."""
    name = name.strip()
    return _known(name, vocabulary) or _known(name.upper(), vocabulary)


def find_genes(text: str, vocabulary: Vocabulary) -> list[Mention]:
    """Known genes, and symbols that the words around them mark as genes."""
    return [symbol for symbol in find_symbols(text, vocabulary) if symbol.sure]


def find_symbols(text: str, vocabulary: Vocabulary) -> list[Mention]:
    """Everything shaped like a gene symbol. `BRCA1/2` gives two mentions of the same span."""
    found = []
    for match in _SYMBOL.finditer(text):
        start, end = match.start(), match.start("siblings")
        symbol = text[start:end]
        if symbol == "BRCA":
            found += [Mention(name, start, end) for name in ("BRCA1", "BRCA2")]
        elif known := _known(symbol, vocabulary):
            # A full list of genes also holds CAT, SET and most other short words in capitals.
            sure = symbol in BUILT_IN or not symbol.isalpha() or _marked(text, start, end)
            siblings = _siblings(known, match["siblings"], vocabulary)
            if sure or symbol not in NOT_GENES:
                end = match.end() if siblings else end
                sure = sure and symbol not in NOT_GENES
                found += [Mention(name, start, end, sure) for name in (known, *siblings)]
        elif _could_be_gene(symbol):
            shown = _FAMILY.fullmatch(symbol) or (len(symbol) > 2 and _marked(text, start, end))
            found.append(Mention(symbol, start, end, bool(shown)))
    return found


def _known(name: str, vocabulary: Vocabulary) -> str | None:
    return BUILT_IN.get(name) or vocabulary.genes.get(name)


def _siblings(symbol: str, suffixes: str, vocabulary: Vocabulary) -> list[str]:
    names = (symbol[:-1] + suffix for suffix in re.findall(r"[\dA-D]", suffixes))
    return [name for name in names if name != symbol and _known(name, vocabulary) == name]


def _could_be_gene(symbol: str) -> bool:
    return not (
        symbol in NOT_GENES
        or not symbol.strip("ACGT")
        or (len(symbol) == 2 and symbol[1].isdigit() and symbol[0] not in "CF")
        or _NUMBERED_THING.fullmatch(symbol)
        or find_variants(symbol)
    )


def _marked(text: str, start: int, end: int) -> bool:
    return bool(
        _GENE_AFTER.match(text, end)
        or _GENE_BEFORE.search(text, max(start - _CONTEXT_WIDTH, 0), start)
        or any(v.start <= 2 for v in find_variants(text[end : end + _CONTEXT_WIDTH]))
    )
