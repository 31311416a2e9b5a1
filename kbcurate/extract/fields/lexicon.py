"""General word lists. They let a few labelled papers speak for subjects that none of them covers.

Plurals are left out, since words are looked up by their stems.
"""

from functools import lru_cache

# No name starts, ends or goes on across one of these.
FUNCTION_WORDS = """
    a about above according across after against all almost along already also although always am
    among an and another any are as at based be because been before being below between both but
    by can cannot could despite did do does due during e.g each either et even every except few
    following for from further furthermore had has have having he hence her here his how however
    i.e if in including into is it its itself least less like many may might more moreover most
    much must namely neither no nor not of often on once only onto or other otherwise our over per
    plus rather same several shall she should since so some still such than that the their them
    then there therefore these they this those though through throughout thus to too toward under
    unless until upon us used using versus very via vs was we were what when whereas where whether
    which while who whom whose why will with within without would yet
"""
REPORTING_WORDS = """
    achieve aim allow analyse analyze appear assess assessing avoid became become comparing compare
    confirm confirming demonstrate detect detecting determine determining diagnose diagnosing
    differentiate differentiating discriminate discriminating distinguish distinguishing done
    establish evaluate evaluating examine exclude excluding found gave give given identify
    identifying improve include indicate investigate known made make offer perform performing
    predict predicting presenting proven provide receiving remain require requiring reveal seem
    seen show shown suggest taken took undergo undergoing undergone underwent use validate verify
    accuracy comparison conclusion efficacy objective patient performance purpose result role
    sensitivity specificity subject usefulness utility value
"""
# Other words that end as verbs and adverbs do are breaks too.
NOT_VERBS = """
    activated advanced automated bed bleed blinded combined complicated computed computerised
    computerized controlled delayed dried enhanced expectorated extended fixed glycated guided
    infrared integrated localised localized matched mixed modified nested phosphorylated randomised
    randomized red speed structured unblinded uncomplicated united weighted
    anomaly assembly early elderly family italy
"""
# These name nothing by themselves.
VAGUE_WORDS = """
    age algorithm analysis assay assessment case condition criteria criterion definition diagnosis
    diagnostic disease evaluation examination finding formula gold golden group index level marker
    mean measurement median method model procedure ratio reference sample score standard study
    system technique test testing tool year
"""

CLASSES = {
    "test": """
        algorithm analyzer antibody antigen assay assessment biomarker card cassette checklist ct
        detection dipstick doppler echo ecg eeg elisa examination film imaging immunoassay index
        instrument interview inventory kit level marker measurement method model monitoring mr mri
        pcr pet probe questionnaire radiograph ratio reaction rule scale scan scanning score
        screening sequencing serology sign spect strip system technique test testing tool
        ultrasound x-ray
    """,
    "specimen": """
        aspirate autopsy biopsy culture histologic histological histologically histology
        histopathologic histopathological histopathologically histopathology karyotype karyotyping
        microscopic microscopically microscopy necropsy parasitological parasitologically
        pathologic pathological pathologically pathologist pathology phenotypic postmortem
    """,
    "invasive": """
        angiogram angiography arteriography arthroscopic arthroscopy aspiration bronchoscopy
        catheter catheterisation catheterization colonoscopy colposcopy dissection endoscopy
        exploration hysteroscopy intraoperative intraoperatively laparoscopically laparoscopy
        laparotomy operation operative resection surgery surgical surgically venography
    """,
    "verdict": """
        classification consensus criteria definition dsm expert finding follow-up followed followup
        guideline icd organisation organization panel physician psychiatrist society specialist
    """,
    "usual": "conventional routine traditional",
    "disease": """
        abnormality abscess aneurysm anomaly asthma apnea apnoea autism bleeding cancer cyst damage
        death decline defect deficiency dehydration delirium dementia depression diabete disease
        disorder dysfunction edema embolism failure fever fistula fracture haemorrhage hemorrhage
        hernia hypertension impairment infarction infection injury insufficiency invasion
        involvement leak lesion malaria malformation malignancy metastase metastasis neoplasm
        nodule obstruction occlusion oedema pneumonia pneumothorax polyp recurrence reflux
        resistance rupture schizophrenia sepsis stone stroke syndrome tear trauma trisomy tumor
        tumour ulcer varice virus
    """,
    "standard": "gold golden reference standard criterion comparator benchmark truth",
    "confirm": """
        confirm confirmation confirmed confirmatory definite definitive established final proof
        proved proven ultimately verification verified verify
    """,
    "compare": """
        against agreement comparable compare compared comparing comparison concordance correlated
        correlation inferior superior than versus vs
    """,
    "aim": "aim aimed goal objective purpose sought designed intended hypothesized",
    "evaluate": """
        analysed analyzed assess assessed assessing determine evaluate evaluated evaluating
        evaluation examine examined investigate investigated studied validate validated validation
    """,
    "detect": """
        detect detected detecting diagnose diagnosed diagnosing diagnosis differentiate
        differentiating discriminate discriminating distinguish distinguishing identification
        identify identifying predict predicting prediction predictor staging
    """,
    "merit": """
        ability accuracy accurate diagnostic effectiveness efficacy performance reliability
        reliable useful usefulness utility validity
    """,
    "figure": """
        auc auroc cut-off cutoff kappa likelihood npv ppv predictive roc sensitive sensitivity
        specific specificity threshold
    """,
    "procedure": """
        administered applied blinded calculated carried interpreted manufacturer measured
        performed read tested undergo undergone underwent
    """,
    "define": "according categorized classified considered defined graded regarded scored staged",
    "own": "we our here herein present current",
    "others": """
        al author earlier literature meta-analysis previous previously recent recently reported
        shown
    """,
    "hedge": "can could future likely may might should would",
    "conclude": "conclude conclusion summary suggest demonstrate demonstrated indicate",
    "people": """
        adult carrier case children control donor family female individual infant kindred male
        man member men participant patient pedigree people person proband relative subject
        survivor volunteer woman women
    """,
    "recruit": """
        accrued approached ascertained ascertainment attended attending collected contacted
        drawn enrolled enrollment enrolment identified invited participated participating
        recruited recruitment referral referred registered sampled selected selection
    """,
    "include": """
        comprised comprising consisted eligibility eligible exclude excluded excluding exclusion
        fulfilled fulfilling include included inclusion met restricted total
    """,
    "source": """
        bank biobank center centre clinic consortium database department hospital institute
        institution national program programme register registry service university
    """,
    "design": """
        case-control clinic-based cohort consecutive consecutively cross-sectional family-based
        high-risk hospital-based incident matched nested population population-based prospective
        prospectively random randomly retrospective retrospectively sery unrelated unselected
    """,
    "bias": """
        bias biased conditional conditioned conditioning irrespective oversampled oversampling
        regardless segregation weighted
    """,
    "laboratory": """
        amplification amplified buffer dna exon extracted genomic incubated primer protein reagent
        rna
    """,
    "statistic": """
        chi-square ci confidence hazard interval logistic odd regression significance significant
        significantly software spss statistical statistically
    """,
    "ethics": "approval approved board committee consent ethic ethical helsinki informed",
}
SUFFIXES = {
    "test": ("graphy", "graphic", "gram", "scopy", "scopic", "metry", "meter", "assay", "scan"),
    "invasive": ("tomy", "centesis"),
    "disease": ("itis", "osis", "iasis", "oma", "emia", "pathy", "plasia", "penia", "ism"),
    "analyte": ("ase", "tin", "lin", "min", "nin", "pin", "ine", "ogen", "ol"),
}

BREAKS = frozenset((FUNCTION_WORDS + REPORTING_WORDS).split())
MODIFIERS = frozenset(NOT_VERBS.split())
VAGUE = frozenset(VAGUE_WORDS.split())
CLASS_OF_WORD = {word: name for name, words in CLASSES.items() for word in words.split()}


@lru_cache(maxsize=1 << 16)
def word_class(word: str) -> str:
    """What sort of word a stem is, or "" if it is of no listed sort."""
    for part in (word, *word.split("-")):
        if part in CLASS_OF_WORD:
            return CLASS_OF_WORD[part]
    return next((name for name, endings in SUFFIXES.items() if word.endswith(endings)), "")
