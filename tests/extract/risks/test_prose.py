"""Every sentence here is invented."""

import pytest

from kbcurate.article import Part, Sentence
from kbcurate.extract.extractor import Hints
from tests.support.risks import STARTER, lines, paper

FOUND = {
    "genes with frequencies before their ratios": (
        "Pancreatic cancer was tied to STK11, with mutations in 0.40% of cases and 0.03% of "
        "controls (OR, 13.10; 95% CI, 5.20-27.75); PALB2, with mutations in 0.60% of cases and "
        "0.10% of controls (OR, 5.90; 95% CI, 3.11- 9.42); and MSH2, with mutations in 0.15% of "
        "cases and 0.04% of controls (OR, 3.85; 95% CI, 1.30-9.90).",
        "STK11 pancreatic OR 13.1 (5.2-27.75); PALB2 pancreatic OR 5.9 (3.11-9.42); "
        "MSH2 pancreatic OR 3.85 (1.3-9.9)",
    ),
    "a list that names the measure once": (
        "VHL carriers had raised standardized incidence ratios for cancers of the kidney (41; 95% "
        "CI 30-55), pancreas (6.2, 3.0-11.1) and lung (1.4, 0.6-2.9).",
        "VHL kidney SIR 41 (30-55); VHL pancreatic SIR 6.2 (3-11.1); VHL lung SIR 1.4 (0.6-2.9)",
    ),
    "values before their genes": (
        "The odds ratio for breast cancer was 7.1 (4.0 to 12.6) for PALB2, 2.4 (1.5 to 3.8) for "
        "ATM and 1.2 for NBN (95% CI 0.6 to 2.3).",
        "PALB2 breast OR 7.1 (4-12.6); ATM breast OR 2.4 (1.5-3.8); NBN breast OR 1.2 (0.6-2.3)",
    ),
    "respectively over genes": (
        "Hazard ratios for colorectal cancer in MLH1, MSH2 and PMS2 carriers were 31.0, 27.5 and "
        "3.3, respectively.",
        "MLH1 colorectal HR 31; MSH2 colorectal HR 27.5; PMS2 colorectal HR 3.3",
    ),
    "respectively over sites": (
        "By age 75, the cumulative risks of gastric and breast cancer in CDH1 carriers were 38% "
        "(95% CI 25%–51%) and 44% (30%–58%), respectively.",
        "CDH1 gastric CR 38 (25-51) @75; CDH1 breast CR 44 (30-58) @75",
    ),
    "respectively over ages": (
        "The penetrance of melanoma in POT1 carriers was 12%, 25% and 41% by ages 40, 60 and 80 "
        "years, respectively.",
        "POT1 melanoma CR 12 @40; POT1 melanoma CR 25 @60; POT1 melanoma CR 41 @80",
    ),
    "respectively over two kinds at once": (
        "Cumulative risks by age 70 of breast and ovarian cancer were 61% and 37% for BRCA1 "
        "carriers and 52% and 13% for BRCA2 carriers, respectively.",
        "BRCA1 breast CR 61 @70; BRCA1 ovarian CR 37 @70; BRCA2 breast CR 52 @70; "
        "BRCA2 ovarian CR 13 @70",
    ),
    "a site before its genes, twice": (
        "For colorectal cancer, risks to age 70 years were 43% (95% CI, 27%-66%) for MLH1 and 14% "
        "(95% CI, 9%-24%) for MSH6; for endometrial cancer, 51% (95% CI, 22%-79%) for MLH1 and "
        "18% (95% CI, 8%-33%) for MSH6.",
        "MLH1 colorectal CR 43 (27-66) @70; MSH6 colorectal CR 14 (9-24) @70; "
        "MLH1 endometrial CR 51 (22-79) @70; MSH6 endometrial CR 18 (8-33) @70",
    ),
    "sites after their values, then the gene": (
        "The average risks by age 70 years in BRCA1 carriers were 63% (95% confidence interval "
        "41%-77%) for breast cancer and 36% (16%-52%) for ovarian cancer.",
        "BRCA1 breast CR 63 (41-77) @70; BRCA1 ovarian CR 36 (16-52) @70",
    ),
    "ages after their values": (
        "The risk of breast cancer for female PALB2 carriers was 16% (95% CI, 10 to 22) by 50 "
        "years of age and 39% (95% CI, 28 to 49) by 70 years of age.",
        "PALB2 breast CR 16 (10-22) @50; PALB2 breast CR 39 (28-49) @70",
    ),
    "a percentage before the word risk": (
        "FLCN carriers had a 19% risk of kidney cancer and a 7% risk of colon cancer by age 70.",
        "FLCN kidney CR 19 @70; FLCN colorectal CR 7 @70",
    ),
    "genes in brackets after their values": (
        "Cumulative incidences of colorectal cancer at 75 years were 47% (MLH1), 44% (MSH2) and "
        "16% (MSH6).",
        "MLH1 colorectal CR 47 @75; MSH2 colorectal CR 44 @75; MSH6 colorectal CR 16 @75",
    ),
    "proportions, given as percentages": (
        "The penetrance of melanoma in POT1 carriers was 0.21 (95% CI 0.1-0.43) by age 50 and .58 "
        "by age 80.",
        "POT1 melanoma CR 21 (10-43) @50; POT1 melanoma CR 58 @80",
    ),
    "a second site after but not": (
        "FLCN raised the risk of kidney cancer (OR 7.1, 95% CI 3.5∼14.2) but not of lung cancer "
        "(OR 1.1, 95% CI 0.6∼1.9).",
        "FLCN kidney OR 7.1 (3.5-14.2); FLCN lung OR 1.1 (0.6-1.9)",
    ),
    "an opening comparison": (
        "Compared with PMS2 carriers, MSH2 carriers had more gastric cancer (HR 3.1, 1.4-6.9).",
        "MSH2 gastric HR 3.1 (1.4-6.9)",
    ),
    "a comparator with a risk of its own": (
        "The cumulative risk of colon cancer at age 70 was lower in PMS2 carriers (14%) than in "
        "MSH2 carriers (49%).",
        "PMS2 colorectal CR 14 @70; MSH2 colorectal CR 49 @70",
    ),
    "years since a first cancer, which are no age": (
        "In ATM carriers diagnosed before age 45, the cumulative risk of contralateral breast "
        "cancer at 15 years after breast cancer was 18% (95% CI 11-27).",
        "ATM contralateral breast CR 18 (11-27)",
    ),
    "a bare second age": (
        "The risk of gastric cancer in CDH1 carriers reached 12% by age 50 and 39% by 75.",
        "CDH1 gastric CR 12 @50; CDH1 gastric CR 39 @75",
    ),
    "a result, then another study's": (
        "The cumulative risk of gastric cancer in CDH1 carriers was 36% (95% CI 22-51) by age 80, "
        "lower than the 67% reported by Nemo et al. [4].",
        "CDH1 gastric CR 36 (22-51) @80",
    ),
    "a share of carriers affected by an age": (
        "We estimate that 31% of MSH2 carriers had developed colon cancer by age 50.",
        "MSH2 colorectal CR 31 @50",
    ),
    "whole-number intervals, which are no citations": (
        "Relative to non-carriers, ATM carriers had a lifetime risk of breast cancer of 26% "
        "(18-35), and of pancreatic cancer of 7% [3-12].",
        "ATM breast CR 26 (18-35); ATM pancreatic CR 7 (3-12)",
    ),
    "pooled genes": (
        "BRCA1/2 carriers had an increased risk of prostate cancer (RR 2.6, 95% CI 1.7 to 4.0).",
        "BRCA1,BRCA2 prostate RR 2.6 (1.7-4)",
    ),
    "variants with their genes": (
        "Risk of thyroid cancer rose with rs990001 in ZORP1 (OR = 1.31, P = 2.0 × 10^−9) and with "
        "CHEK2 c.999T>C (p.Ile333Thr) (OR = 2.05, P = 0.001).",
        "ZORP1 rs990001 thyroid OR 1.31; CHEK2 c.999T>C (p.Ile333Thr) thyroid OR 2.05",
    ),
    "variants after their values": (
        "Per-allele odds ratios for glioma were 1.21 (rs990002), 1.35 (rs990003) and 0.82 "
        "(rs990004).",
        "rs990002 glioma OR 1.21; rs990003 glioma OR 1.35; rs990004 glioma OR 0.82",
    ),
    "a variant in the estimate's bracket": (
        "Two loci were associated with lung cancer: 3q99 (rs990005, P = 4 × 10^−8, OR = 1.10, 95% "
        "CI = 1.06–1.13) and 9p99 (rs990006, P = 1 × 10^−9, OR = 1.19, 95% CI = 1.12–1.25).",
        "rs990005 lung OR 1.1 (1.06-1.13); rs990006 lung OR 1.19 (1.12-1.25)",
    ),
    "decimal commas": (
        "ATM carriers had a higher risk of gastric cancer (OR 3,45; 95% CI 1,9-6,25).",
        "ATM gastric OR 3.45 (1.9-6.25)",
    ),
    "middle dots": (
        "TP53 carriers had a higher risk of sarcoma (hazard ratio 9·4, 95% CI 5·1–17·2; p<0·0001).",
        "TP53 sarcoma HR 9.4 (5.1-17.2)",
    ),
    "a paraphrase beside the estimate": (
        "BAP1 carriers had a 3-fold risk of mesothelioma (OR 2.8; CI 95% 1.4-5.5).",
        "BAP1 mesothelioma OR 2.8 (1.4-5.5)",
    ),
    "a fold change with its interval": (
        "RET carriers had a 4.2-fold (95% CI 2.0–8.8) increased risk of thyroid cancer.",
        "RET thyroid RR 4.2 (2-8.8)",
    ),
    "genes with a prefix, in order without the word respectively": (
        "Cumulative incidences of gastric cancer at 75 years were 7%, 8% and 5% in path_MLH1, "
        "path_MSH2 and path_MSH6 carriers.",
        "MLH1 gastric CR 7 @75; MSH2 gastric CR 8 @75; MSH6 gastric CR 5 @75",
    ),
    "words that only look like an outcome or a covariate": (
        "Recurrent variants in the DNA damage response gene ATM raised the risk of hormone "
        "receptor-positive breast cancer (OR 2.3, 95% CI 1.6-3.3), most in heavy smokers (OR 4.0, "
        "95% CI 1.9-8.4).",
        "ATM breast OR 2.3 (1.6-3.3); ATM breast OR 4 (1.9-8.4)",
    ),
    "non-carriers for comparison": (
        "The cumulative risk of prostate cancer by age 80 was 33% in HOXB13 carriers, compared "
        "with 12% in non-carriers.",
        "HOXB13 prostate CR 33 @80",
    ),
    "a gene among covariates": (
        "Lung cancer risk was associated with smoking (OR 8.1, 95% CI 6.0-10.9), older age (OR "
        "1.9, 95% CI 1.5-2.4) and EGFR mutations (OR 3.6, 95% CI 1.8-7.2).",
        "EGFR lung OR 3.6 (1.8-7.2)",
    ),
}
NOT_RISKS = {
    "survival": "BRCA2 carriers had longer overall survival (HR 0.55, 95% CI 0.40-0.76).",
    "treatment": "Tamoxifen reduced breast cancer risk in BRCA2 carriers (HR 0.6, 95% CI 0.4-0.9).",
    "a treatment named once": "In ATM carriers, surgery cut the risk of breast cancer (HR 0.5, 95% "
    "CI 0.3-0.8) and ovarian cancer (HR 0.2, 95% CI 0.1-0.4).",
    "a tumour feature": "ATM carriers were more likely than non-carriers to have lobular breast "
    "cancer (OR 2.4, 95% CI 1.3-4.4).",
    "receptor status": "ATM variants were associated with ER-positive status (OR 2.7, 1.5-4.9).",
    "odds of carrying": "Young patients had higher odds of a TP53 mutation (OR 4.1, 2.2-7.6).",
    "a yearly rate": "The annual incidence of breast cancer was 1.4% in ATM carriers aged 50-59.",
    "staying well": "The probability of remaining free of cancer at age 70 was 61% with ATM.",
    "other risk factors": "Height (OR 2.8, 95% CI 1.9-4.1) was also a risk factor.",
    "discrimination": "With ATM, the area under the curve for risk was 0.66 (95% CI 0.62-0.70).",
    "dying": "ATM carriers had a higher risk of dying from breast cancer (HR 1.6, 95% CI 1.1-2.4).",
    "family history": "ATM variants were associated with a family history of breast cancer "
    "(OR 2.3, 95% CI 1.4-3.8).",
    "a rate per thousand": "In ATM carriers the cumulative incidence of breast cancer by age 30 "
    "was 0.8 per 1000.",
    "power": "We had 80% power to detect an odds ratio of 1.5 for ATM variants.",
    "sample needed": "A far larger series is needed to rule out an OR of 1.8 for ATM variants.",
    "a ratio for carrying": "With two breast cancers, the odds ratio of having an ATM mutation was "
    "2.6 (95% CI 1.3-5.2).",
    "frequencies": "ATM variants were found in 4.5% (9/200) of women diagnosed before age 50.",
    "predictors of carrying": "Young age predicted a BRCA1 mutation (OR 3.2, 95% CI 1.6-6.4).",
    "other statistics": "The median age of ATM carriers at risk was 52.5 (95% CI 48.1-56.9).",
}


@pytest.mark.parametrize(("sentence", "expected"), FOUND.values(), ids=FOUND)
def test_reads_a_construction(sentence, expected):
    assert lines(paper(sentence)) == sorted(expected.split("; "))


@pytest.mark.parametrize("sentence", NOT_RISKS.values(), ids=NOT_RISKS)
def test_leaves_other_figures(sentence):
    assert lines(paper(sentence)) == []


@pytest.mark.parametrize("citation", [" [12].", ".12", " (Nemo et al., 2001).", " (12, 13)."])
def test_leaves_figures_quoted_from_other_studies(citation):
    quoted = "ATM variants have been associated with gastric cancer (OR 3.1, 95% CI 1.5-6.4)"
    assert lines(paper(quoted + citation, part=Part.DISCUSSION)) == []


def test_leaves_a_paper_without_genetics():
    sentence = "Ultrasound found more fractures than palpation (OR 2.2, 95% CI 1.3-3.7)."
    assert lines(paper(sentence, title="Ultrasound for wrist fractures")) == []


def test_inherits_gene_and_cancer_from_the_title():
    article = paper(
        "The relative risk in carriers was 5.5 (95% CI 2.5-12.1).",
        title="RAD51D mutations and the risk of ovarian cancer",
    )
    assert lines(article) == ["RAD51D ovarian RR 5.5 (2.5-12.1)"]


def test_inherits_from_the_paragraph_and_the_order_of_the_sentence_before():
    article = paper(
        "PTEN carriers had high SIRs for thyroid (40.1, 30.0-52.2) and kidney (21.5, 9.9-40.8).",
        "Lifetime risks were 30% (20%-41%) and 24% (11%-39%), respectively.",
    )
    assert lines(article)[::2] == ["PTEN kidney CR 24 (11-39)", "PTEN thyroid CR 30 (20-41)"]


def test_carriers_in_a_paper_on_two_genes_are_those_of_both():
    article = paper(
        "The risk of prostate cancer among carriers was 17% (95% CI 4-30%) by age 70.",
        title="Cancer risks with BRCA1 and BRCA2 mutations",
    )
    assert lines(article) == ["BRCA1,BRCA2 prostate CR 17 (4-30) @70"]


def test_an_organ_is_no_cancer_in_a_paper_on_another_disease():
    article = paper(
        "ZORP1 is active in the brain, skin and liver.",
        "ZORP1 rs990001 was associated with migraine (OR 1.2, 95% CI 1.1-1.3).",
        title="A genome-wide study of migraine",
    )
    assert lines(article) == ["ZORP1 rs990001 OR 1.2 (1.1-1.3)"]


def test_reads_the_papers_own_abbreviations():
    article = paper(
        "We studied endometrial cancer (EC) and soft tissue sarcoma (STS).",
        "POLD1 raised the risk of EC (OR 4.4, 95% CI 2.0-9.7) and STS (OR 2.1, 95% CI 1.1-4.0).",
    )
    assert lines(article) == [
        "POLD1 endometrial OR 4.4 (2-9.7)",
        "POLD1 soft tissue sarcoma OR 2.1 (1.1-4)",
    ]


def test_a_modifier_belongs_to_its_own_gene_not_to_the_carriers_studied():
    article = paper(
        "We typed ZORP1 rs990001.",
        "rs990001 was associated with breast cancer in BRCA2 carriers (HR 1.3, 95% CI 1.1-1.5).",
        title="ZORP1 modifies breast cancer risk in BRCA2 mutation carriers",
    )
    assert lines(article) == ["ZORP1 rs990001 breast HR 1.3 (1.1-1.5)"]


def test_a_modifier_that_is_no_gene_gives_no_sure_risk_of_the_carriers_gene():
    article = paper(
        "Haplogroup Z was rarer in affected BRCA2 carriers (HR 0.6, 95% CI 0.4-0.9).",
        title="Haplogroup Z is associated with breast cancer risk in BRCA2 mutation carriers",
    )
    assert [found for found in STARTER.extract(article, Hints()) if found.score > 0.5] == []


def test_the_cancer_that_was_treated_is_not_the_one_at_risk():
    article = paper(
        "The ZORP1 variant rs990001 raised the risk (OR 2.4, 95% CI 1.5-3.8).",
        title="ZORP1 and neuropathy in children treated for leukemia",
    )
    assert lines(article) == ["ZORP1 rs990001 OR 2.4 (1.5-3.8)"]


def test_the_name_of_a_study_is_no_gene():
    article = paper(
        "We typed SNPs in the remaining subjects from WHAPS.",
        "The WHAPS variant rs990001 was associated with prostate cancer (OR 1.3, 95% CI 1.1-1.5).",
        title="A new locus for prostate cancer",
    )
    assert lines(article) == ["rs990001 prostate OR 1.3 (1.1-1.5)"]


def test_a_gene_stays_one_where_controls_are_compared_in_it():
    article = paper(
        "Cases differed from controls in ZORP genotype.",
        "The ZORP variant rs990001 was associated with prostate cancer (OR 1.3, 95% CI 1.1-1.5).",
        title="A ZORP polymorphism and prostate cancer",
    )
    assert lines(article) == ["ZORP rs990001 prostate OR 1.3 (1.1-1.5)"]


def test_a_modifier_may_be_announced_only_in_the_abstract():
    article = paper(
        "Variation at the ZORP1 locus modified breast cancer risk in BRCA2 carriers (HR 1.3, "
        "95% CI 1.1-1.5).",
        title="BRCA2 and the mitotic spindle",
    )
    assert lines(article) == ["ZORP1 breast HR 1.3 (1.1-1.5)"]


@pytest.mark.parametrize("families", ["non-BRCA1/2", "BRCA1/2-negative"])
def test_genes_that_the_families_lack_are_not_inherited(families):
    article = paper(
        f"We typed 300 women from {families} families.",
        "Homozygotes had a higher risk of breast cancer (OR 2.2, 95% CI 1.4-3.5).",
        title=f"CHEK2 mutations in {families} families with breast cancer",
    )
    assert lines(article) == ["CHEK2 breast OR 2.2 (1.4-3.5)"]


def test_a_pair_of_genes_named_in_passing_does_not_displace_the_titles():
    article = paper(
        *["PTEN mutations were sought in each family."] * 6,
        "One branch had first been referred for BRCA testing.",
        "The risk of thyroid cancer among carriers was 27% (95% CI 14-40%) by age 70.",
        title="PTEN mutations in island families",
    )
    assert lines(article) == ["PTEN thyroid CR 27 (14-40) @70"]


def test_a_site_known_from_other_studies_is_not_inherited():
    article = paper(
        "ATM has also been linked to breast cancer.",
        "NBN carriers were at higher risk (OR 2.2, 95% CI 1.4-3.5).",
        title="Repair genes and prostate cancer",
    )
    assert lines(article) == ["NBN prostate OR 2.2 (1.4-3.5)"]


def test_a_gene_stands_for_the_one_snp_typed_in_it():
    article = paper(
        "We typed rs990001 in ATM, rs990002 in NBN and rs990003 in BLM.",
        "ATM was associated with risk (OR 1.2, 95% CI 1.1-1.4).",
        "So was NBN (OR 1.5, 95% CI 1.2-1.9).",
        title="Three polymorphisms and lung cancer",
    )
    assert lines(article) == [
        "ATM rs990001 lung OR 1.2 (1.1-1.4)",
        "NBN rs990002 lung OR 1.5 (1.2-1.9)",
    ]


def test_an_abstract_with_two_close_intervals_gives_two_estimates():
    article = paper(
        "ATM raised the risk of lung cancer in our series (OR 1.52, 95% CI 1.10-2.10).",
        "With all series pooled, ATM did so too (OR 1.52, 95% CI 1.12-2.06).",
    )
    assert len(lines(article)) == 2


def test_a_kind_of_non_hodgkin_lymphoma_is_a_subgroup_of_it():
    article = paper("ATM raised the risk of mantle cell lymphoma (OR 4.2, 95% CI 1.9-9.3).")
    [finding] = STARTER.extract(article, Hints())
    assert finding.values.cancer == "non-hodgkin lymphoma"
    assert finding.values.subgroup == "mantle cell"


def test_a_variant_mentioned_in_passing_is_not_inherited():
    aside = Sentence("One family carried 999delC.", "Results", Part.RESULTS, 9)
    article = paper("ATM carriers had more breast cancer (OR 2.2, 95% CI 1.4-3.5).", aside)
    assert lines(article) == ["ATM breast OR 2.2 (1.4-3.5)"]


def test_gives_sex_race_subgroup_and_carriers_only_where_stated():
    article = paper(
        "The risk of colorectal cancer by age 70 was 9% in 212 MUTYH carriers.",
        "The risk of colorectal cancer was raised in biallelic MUTYH carriers (HR 30, 95% CI "
        "12-75) and in Asian men (HR 2.5, 95% CI 1.2-5.2 for monoallelic carriers).",
    )
    risks = {f.values.estimate: f.values for f in STARTER.extract(article, Hints())}
    assert {value: (r.sex, r.race, r.subgroup, r.carriers) for value, r in risks.items()} == {
        9: (None, None, None, 212),
        30: (None, None, "biallelic", None),
        2.5: ("male", "Asian", "monoallelic", None),
    }
