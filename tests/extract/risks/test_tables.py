"""Every table here is invented."""

import pytest

from kbcurate.extract.extractor import Hints
from tests.support.risks import STARTER, lines, paper, table

TABLES = {
    "a header path over several rows": (
        table(
            "Table 1. Risks by gene",
            """
            Gene | Breast cancer | ~               | ~     | Ovarian cancer | ~             | ~
                 | Cases (%)     | OR (95% CI)     | P     | Cases (%)      | OR (95% CI)   | P
            ATM  | 40 (1.1)      | 2.1 (1.5–2.9)^a | 0.001 | 9 (0.8)        | 1.6 (0.8–3.2) | 0.2
            """,
            header_rows=2,
        ),
        "ATM breast OR 2.1 (1.5-2.9); ATM ovarian OR 1.6 (0.8-3.2)",
    ),
    "header rows that the file does not mark or span": (
        table(
            "Table 1. Risks by site",
            """
            Site     | MLH1 |           | MSH2 |
                     | SIR  | 95% CI    | SIR  | 95% CI
            Stomach  | 6.1  | 3.0, 11.2 | 7.7  | 4.1, 13.0
            """,
        ),
        "MLH1 gastric SIR 6.1 (3-11.2); MSH2 gastric SIR 7.7 (4.1-13)",
    ),
    "proportions, with intervals or standard errors": (
        table(
            "Table 1. Cumulative risk of breast cancer",
            "Age | ATM | NBN\n70 | 0.27 (0.15-0.41) | 0.14 (0.03)",
        ),
        "ATM breast CR 27 (15-41) @70; NBN breast CR 14 @70",
    ),
    "small percentages, which are no proportions": (
        table(
            "Table 1. Cumulative risk of breast cancer",
            "Age | ATM\n30 | 0.4 (0.2-0.9)",
            footnotes="Risks are in per cent.",
        ),
        "ATM breast CR 0.4 (0.2-0.9) @30",
    ),
    "counts beside the column that the caption announces": (
        table(
            "Table 1. Penetrance of ovarian cancer in BRIP1 carriers",
            "Age | Cancers | Penetrance (%)\n70 | 23 | 5.1",
        ),
        "BRIP1 ovarian CR 5.1 @70",
    ),
    "non-carriers beside carriers": (
        table(
            "Table 1. Risks in ATM families",
            """
            Site     | Carriers      | Non-carriers
                     | RR (95% CI)   | RR (95% CI)
            Pancreas | 4.2 (2.1-8.4) | 0.8 (0.3-2.1)
            """,
            header_rows=2,
        ),
        "ATM pancreatic RR 4.2 (2.1-8.4)",
    ),
    "a covariate that seems to stand under a genetic heading": (
        table(
            "Table 1. Cox regression for colorectal cancer",
            "Variable | HR (95% CI)\nGene | ~\nMSH6 | 0.4 (0.2-0.7)\nGout | 1.7 (1.2-2.5)",
        ),
        "MSH6 colorectal HR 0.4 (0.2-0.7)",
    ),
    "percentages under a caption of two measures": (
        table(
            "Table 1. Hazard ratios and cumulative risks to age 70 for MUTYH carriers",
            "Cancer | HR (95% CI) | Men, % (95% CI)\nBladder | 11 (3-40) | 17 (5-52)",
        ),
        "MUTYH bladder HR 11 (3-40); MUTYH bladder CR 17 (5-52) @70",
    ),
    "row groups and reference rows": (
        table(
            "Table 2. Genotypes and the risk of bladder cancer",
            """
            Genotype       | Cases | Controls | Adjusted OR (95% CI)
            XRCC1 rs990001 | ~     | ~        | ~
            GG             | 300   | 350      | 1.00 (reference)
            GA             | 200   | 160      | 1.45 (1.12-1.88)
            ERCC2 rs990002 |       |          |
            AA             | 280   | 270      | 1.00
            AC + CC        | 220   | 240      | 0.88 (0.69-1.13)
            """,
        ),
        "XRCC1 rs990001 bladder OR 1.45 (1.12-1.88); ERCC2 rs990002 bladder OR 0.88 (0.69-1.13)",
    ),
    "a group of covariates after a gene's group": (
        table(
            "Table 2. Genotypes and lung cancer",
            """
            Genotype        | OR (95% CI)
            XRCC1 Arg399Gln | ~
            Gln/Gln         | 1.45 (1.12-1.88)
            Smoking         | ~
            Ever            | 5.1 (3.4-7.3)
            """,
        ),
        "XRCC1 Arg399Gln lung OR 1.45 (1.12-1.88)",
    ),
    "a count and a ratio in one cell": (
        table(
            "Table 2. CHEK2 variants",
            "Site | No. (%) positive, OR\nControls | 19 (.5%)\nThyroid | 5 (2.9%) OR 6.2 P=.01",
        ),
        "CHEK2 thyroid OR 6.2",
    ),
    "groups within groups": (
        table(
            "Table 2. Cumulative risks, % (95% CI)",
            """
            Age, years        | Men        | Women
            MLH1              |            |
            Colorectal cancer |            |
            50                | 21 (15-28) | 17 (11-24)
            Gastric cancer    |            |
            70                | 6 (2-13)   | NA
            PMS2              |            |
            Colorectal cancer |            |
            70                | 11 (5-20)  | NA
            """,
        ),
        "MLH1 colorectal CR 21 (15-28) @50; MLH1 colorectal CR 17 (11-24) @50; "
        "MLH1 gastric CR 6 (2-13) @70; PMS2 colorectal CR 11 (5-20) @70",
    ),
    "a gene carried down": (
        table(
            "Table 3. Relative risks",
            """
            Gene  | Cancer   | RR  | Lower 95% CI | Upper 95% CI
            BRCA2 | Prostate | 2.2 | 1.6          | 3.0
                  | Pancreas | 3.3 | 2.2          | 5.0
            BRCA1 | Stomach  | 2.1 | 1.2          | 3.7
            """,
        ),
        "BRCA2 prostate RR 2.2 (1.6-3); BRCA2 pancreatic RR 3.3 (2.2-5); "
        "BRCA1 gastric RR 2.1 (1.2-3.7)",
    ),
    "a variant named in the first row of its block": (
        table(
            "Table 1. Associations with glioma",
            """
            Marker     | Stage     | OR (95% CI)      | P
            rs990001   | Discovery | 1.30 (1.15-1.47) | 2 × 10^−5
            17,250,000 | Combined  | 1.26 (1.17-1.36) | 3 × 10^−9
            rs990002   | Discovery | 0.80 (0.71-0.90) | 2 × 10^−4
            98,100,000 | Combined  | 0.83 (0.77-0.89) | 5 × 10^−8
            """,
        ),
        "rs990001 glioma OR 1.3 (1.15-1.47); rs990001 glioma OR 1.26 (1.17-1.36); "
        "rs990002 glioma OR 0.8 (0.71-0.9); rs990002 glioma OR 0.83 (0.77-0.89)",
    ),
    "a tested variant beside a published one": (
        table(
            "Table 1. Breast cancer loci",
            "Published SNP | SNP | OR\nrs990001 | rs990002 | 1.18\n | rs990003 | 1.21",
        ),
        "rs990002 breast OR 1.18; rs990003 breast OR 1.21",
    ),
    "variants indented under their gene": (
        table(
            "Table 1. Prostate cancer risk",
            """
            Mutation  | Carriers | OR  | 95% CI  | p-value
            CHEK2     | 90       | 1.9 | 1.5–2.4 | <0.001
            _999delC  | 30       | 3.2 | 1.9–5.4 | <0.001
            NBN       | 25       | 2.5 | 1.4–4.5 | 0.002
            """,
        ),
        "CHEK2 prostate OR 1.9 (1.5-2.4); CHEK2 999delC prostate OR 3.2 (1.9-5.4); "
        "NBN prostate OR 2.5 (1.4-4.5)",
    ),
    "transposed, with the interval in the row below": (
        table(
            "Table 4. Pancreatic cancer",
            """
                         | ATM       | PALB2
            Carriers     | 31        | 12
            Hazard ratio | 5.2       | 2.9
            95% CI       | 3.3-8.2   | 1.4-6.0
            P value      | 0.001     | 0.004
            """,
        ),
        "ATM pancreatic HR 5.2 (3.3-8.2); PALB2 pancreatic HR 2.9 (1.4-6)",
    ),
    "a bracketed interval in the row below": (
        table(
            "Table 4. Odds ratios for melanoma",
            """
            Gene   | All cases   | Familial cases
            CDKN2A | 12.5        | 30.1
                   | (7.0–22.3)  | (14.2–63.8)
            """,
        ),
        "CDKN2A melanoma OR 12.5 (7-22.3); CDKN2A melanoma OR 30.1 (14.2-63.8)",
    ),
    "ages across the top": (
        table(
            "Table 5. Cumulative incidence (%) of cancer in MSH6 carriers by age",
            """
            Organ       | 40          | 70
            Endometrium | 2.5 [0–5.9] | 41.0 [28.1–54.0]
            """,
        ),
        "MSH6 endometrial CR 2.5 (0-5.9) @40; MSH6 endometrial CR 41 (28.1-54) @70",
    ),
    "an age grid without intervals": (
        table(
            "Table 5. Age-specific risk of breast cancer (%)",
            """
            Age (years) | No. at risk | BRCA1 | BRCA2 | General population
            31–40       | 500         | 20    | 12    | 0.5
            61–70       | 120         | 64    | 58    | 7.5
            """,
        ),
        "BRCA1 breast CR 20 @40; BRCA2 breast CR 12 @40; BRCA1 breast CR 64 @70; "
        "BRCA2 breast CR 58 @70",
    ),
    "an age in a column of its own": (
        table(
            "Table 5. Penetrance",
            """
            Cancer | Gene | Age | Risk, % | 95% CI
            Kidney | FH   | 50  | 9.5     | 4.0 to 15.2
                   |      | 70  | 21.0    | 12.5 to 30.1
            """,
        ),
        "FH kidney CR 9.5 (4-15.2) @50; FH kidney CR 21 (12.5-30.1) @70",
    ),
    "non-carriers and birth cohorts": (
        table(
            "Table 3. Cumulative risk of breast cancer by age 70",
            """
            Group          | % (95% CI)
            ATM carriers   | 27 (20-35)
            _Born 1940-59  | 24 (15-34)
            Non-carriers   | 8 (7-9)
            """,
        ),
        "ATM breast CR 27 (20-35) @70; ATM breast CR 24 (15-34) @70",
    ),
    "a ratio and a cumulative risk side by side": (
        table(
            "Table 2. Cancer in SDHB carriers",
            """
            Tumour        | Observed | Expected | O/E (95% CI) | Risk to age 80, % (95% CI)
            Paraganglioma | 30       | 0.2      | 150 (99-214) | 26 (17-36)
            """,
        ),
        "SDHB paraganglioma SIR 150 (99-214); SDHB paraganglioma CR 26 (17-36) @80",
    ),
    "meaning only in the footnote": (
        table(
            "Table 6. Results for lung cancer",
            """
            Gene | Model 1          | Model 2
            ATM  | 1,90 (1,20–3,01) | 1,75 (1,1–2,78)
            """,
            footnotes="Values are hazard ratios with 95% confidence intervals.",
        ),
        "ATM lung HR 1.9 (1.2-3.01); ATM lung HR 1.75 (1.1-2.78)",
    ),
    "a second header part of the way down": (
        table(
            "Table 2. Ovarian cancer",
            """
            Gene   | Cases | OR (95% CI)
            BRIP1  | 22    | 4.1 (2.3-7.3)
            Gene   | No.   | RR (95% CI)
            RAD51C | 14    | 6.0 (3.1-11.6)
            """,
        ),
        "BRIP1 ovarian OR 4.1 (2.3-7.3); RAD51C ovarian RR 6 (3.1-11.6)",
    ),
    "two tables side by side": (
        table(
            "Table 2. Breast cancer",
            """
            Gene | OR (95% CI)   | Gene  | OR (95% CI)
            ATM  | 2.0 (1.6-2.5) | BARD1 | 1.4 (0.9-2.2)
            """,
        ),
        "ATM breast OR 2 (1.6-2.5); BARD1 breast OR 1.4 (0.9-2.2)",
    ),
    "a site that the vocabulary lacks, and rows indented within a group": (
        table(
            "Table 3. Standardized incidence ratios",
            """
            Site     | O | E   | SIR  | 95% CI | ~
            NF1      |   |     |      |        |
            Breast   | 9 | 3.0 | 3.0  | 1.4    | 5.7
            _< 40 y  | 4 | 0.4 | 10.0 | 2.7    | 25.6
            Thymus   | 2 | 0.1 | 20.0 | 2.4    | 72.2
            Brain    | 6 | 0.2 | 30.0 | 11.0   | 65.3
            Thyroid  | 2 | 0.5 | 4.0  | 0.5    | 14.4
            Stomach  | 0 | 0.3 | 0    |        |
            """,
        ),
        "NF1 breast SIR 3 (1.4-5.7); NF1 breast SIR 10 (2.7-25.6); NF1 thymus SIR 20 (2.4-72.2); "
        "NF1 brain SIR 30 (11-65.3); NF1 thyroid SIR 4 (0.5-14.4)",
    ),
    "strata of a variant named in the caption": (
        table(
            "Table 4. Stratified analysis of MTHFR C677T and lung cancer",
            "Smoking | OR (95% CI)\nNever smokers | 0.9 (0.6-1.4)\nSmokers | 1.7 (1.2-2.4)",
        ),
        "MTHFR C677T lung OR 0.9 (0.6-1.4); MTHFR C677T lung OR 1.7 (1.2-2.4)",
    ),
    "a gene among covariates": (
        table(
            "Table 3. Multivariable model for colorectal cancer",
            """
            Variable         | OR (95% CI)
            MUTYH mutation   | 2.4 (1.3-4.4)
            Age, per year    | 1.05 (1.03-1.07)
            Male sex         | 1.5 (1.2-1.9)
            Current smoker   | 1.7 (1.3-2.2)
            Family history   | 2.0 (1.4-2.9)
            """,
        ),
        "MUTYH colorectal OR 2.4 (1.3-4.4)",
    ),
}
NOT_RISKS = {
    "survival": table("Table 1. Overall survival", "Gene | HR (95% CI)\nBRCA2 | 0.6 (0.4-0.9)"),
    "other studies": table(
        "Table 1. Published estimates for breast cancer",
        "Study | Gene | OR (95% CI)\nNemo et al. [3] | ATM | 2.2 (1.4-3.5)",
    ),
    "ages and frequencies": table(
        "Table 1. Carriers, with odds ratios in Table 2",
        "Gene | Median age (range) | Frequency, % (95% CI)\nATM | 48.5 (30-71) | 1.2 (0.8-1.7)",
    ),
    "predictors of a mutation": table(
        "Table 1. Factors associated with detection of a BRCA1 mutation",
        "Factor | OR (95% CI)\nBilateral breast cancer | 2.6 (1.3-5.2)",
    ),
    "rates per thousand": table(
        "Table 1. Breast cancer in ATM carriers",
        "Age | Cumulative incidence per 1,000\n30 | 0.6 (0.3-0.9)",
    ),
    "features of patients": table(
        "Table 1. ATM genotype and clinical features of breast cancer",
        "Feature | Carriers | Others | OR (95% CI)\nER positive | 40 | 500 | 1.9 (1.1-3.3)",
    ),
}


@pytest.mark.parametrize(("source", "expected"), TABLES.values(), ids=TABLES)
def test_reads_a_layout(source, expected):
    assert lines(paper(tables=[source])) == sorted(expected.split("; "))


@pytest.mark.parametrize("source", NOT_RISKS.values(), ids=NOT_RISKS)
def test_leaves_other_tables(source):
    assert lines(paper(tables=[source])) == []


def test_gives_the_cell_as_evidence_with_subgroup_sex_and_carriers():
    source = table(
        "Table 2. Thyroid cancer",
        """
        Gene   | Group    | No. of carriers | Women
               |          |                 | SIR (95% CI)
        DICER1 | Under 40 | 1,204           | 16 (4.3-41)
        """,
        header_rows=2,
    )
    [finding] = STARTER.extract(paper(tables=[source]), Hints())
    risk, [evidence] = finding.values, finding.evidence
    assert (risk.subgroup, risk.sex, risk.carriers) == ("Under 40", "female", 1204)
    assert (evidence.table, evidence.row, evidence.column) == (0, 2, 3)


def test_a_subgroup_names_people_not_variables_or_genes():
    layout = """
        Gene                      | OR of cases vs. registry (95% CI)
        Genes of the first screen | ~
        ATM                       | 2.4 (1.3-4.4)
        Ethnicity                 | ~
        Asian, NBN                | 1.8 (1.1-2.9)
    """
    findings = STARTER.extract(paper(tables=[table("Table 1. Breast cancer", layout)]), Hints())
    assert [finding.values.subgroup for finding in findings] == ["cases vs. registry"] * 2


@pytest.mark.parametrize(
    ("caption", "header"),
    [
        ("Table 1. Lung cancer and rs990001", "Interaction OR (95% CI)"),
        ("Table 1. Hormone use and breast cancer, stratified by genotype", "OR (95% CI)"),
    ],
)
def test_a_ratio_of_an_interaction_is_not_a_sure_risk_of_the_variant(caption, header):
    article = paper(tables=[table(caption, f"SNP | {header}\nrs990001 | 1.8 (1.2-2.7)")])
    assert [found for found in STARTER.extract(article, Hints()) if found.score > 0.75] == []
