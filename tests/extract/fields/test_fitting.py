from kbcurate.extract.extractor import Hints, Label, Lesson, Task
from kbcurate.extract.fields import FieldExtractor
from kbcurate.extract.fields.fitting import spread
from kbcurate.findings import NOT_REPORTED, Evidence, FieldValue

COUNTRY = Task("field", "country")
FUNDING = Task("field", "support", passage=True)
REFERENCE = Task("field", "reference_standard")
COUNTRIES = ("Peru", "Nepal", "Ghana", "Norway", "Laos", "Chad")


def lesson(task, article, value, places=(), code=None, **label):
    evidence = tuple(Evidence.of_sentence(article, position) for position in places)
    labels = (Label(FieldValue(task.name, value, code), evidence, **label),)
    return Lesson(article, labels, article.title)


def position_of(article, words):
    return next(n for n, sentence in enumerate(article.sentences) if words in sentence.text)


def study_in(paper, country):
    return paper(
        f"Invented study {len(country)}",
        methods=[f"The study was done at two clinics in {country}.", "Kits came from Acme."],
    )


def grant_sentence(number):
    return f"This work was paid for by grant {number} of the Northvale Research Trust."


def test_a_users_field_is_learned_from_a_handful_of_studies(paper):
    lessons = [lesson(COUNTRY, study_in(paper, name), name) for name in COUNTRIES]
    trained = FieldExtractor.start(COUNTRY).fit(lessons)
    article = study_in(paper, "Sri Lanka")
    [found] = trained.extract(article, Hints())
    scores = trained.rank(article, Hints())
    assert found.values == FieldValue("country", "Sri Lanka")
    assert scores.index(max(scores)) == position_of(article, "Sri Lanka")


def test_a_passage_is_learned_from_what_it_quotes_not_from_all_that_matched(paper):
    lessons = []
    for number in range(6):
        article = paper(discussion=[grant_sentence(number)])
        matched = [position_of(article, words) for words in ("grant", "ethics", "SPSS")]
        lessons.append(lesson(FUNDING, article, grant_sentence(number), matched))
    trained = FieldExtractor.start(FUNDING).fit(lessons)
    [found] = trained.extract(paper(discussion=[grant_sentence(99)]), Hints())
    assert found.values.value == grant_sentence(99)


def test_a_code_is_learned_and_left_empty_when_unsure(paper):
    texts = {
        "public": "This work was paid for by a government ministry with public taxes.",
        "industry": "This work was paid for by the manufacturer, a company that sells kits.",
    }
    lessons = [
        lesson(FUNDING, paper(discussion=[text]), text, code=code) for code, text in texts.items()
    ]
    trained = FieldExtractor.start(FUNDING).fit(lessons * 30)
    texts[None] = "This work was paid for by a government ministry and the manufacturer, a company."
    for code, text in texts.items():
        [found] = trained.extract(paper(discussion=[text]), Hints())
        assert found.values.code == code


def test_not_reported_is_never_looked_for(paper):
    starter = FieldExtractor.start(COUNTRY)
    article = paper(methods=["The dose was not reported."])
    assert starter.fit([lesson(COUNTRY, article, NOT_REPORTED)] * 5) == starter


def test_matched_labels_leave_the_starters_sense_of_a_sentence_alone(accuracy_study):
    starter = FieldExtractor.start(REFERENCE)
    trained = starter.fit([lesson(REFERENCE, accuracy_study, "blood culture", [0, 1])] * 5)
    assert trained.weights.wording == starter.weights.wording
    assert trained.weights.phrases != starter.weights.phrases


def test_a_curators_correction_outweighs_matched_labels(paper):
    def study(number):
        confirmed = "The diagnosis was confirmed by biopsy and by glimmer readings."
        return paper(f"Invented study {number}", methods=[confirmed])

    lessons = [lesson(REFERENCE, study(number), "biopsy") for number in range(8)]
    for number in range(8, 16):
        right = Label(FieldValue(REFERENCE.name, "glimmer readings"), direct=True)
        wrong = Label(FieldValue(REFERENCE.name, "biopsy"), right=False, direct=True)
        lessons.append(Lesson(study(number), (right, wrong), str(number)))
    starter = FieldExtractor.start(REFERENCE)
    assert starter.extract(study(99), Hints())[0].values.value == "biopsy"
    assert starter.fit(lessons).extract(study(99), Hints())[0].values.value == "glimmer readings"


def test_a_large_review_does_not_crowd_out_a_small_one(paper):
    lessons = [Lesson(paper(), (), group) for group in "aaaab"]
    assert [lesson.group for lesson in spread(lessons)] == list("abaaa")


def test_passages_pasted_carelessly_do_not_unteach_the_starter(penetrance_study):
    task = Task("field", "ascertainment", passage=True)
    everything = " ".join(sentence.text for sentence in penetrance_study.sentences)
    starter = FieldExtractor.start(task)
    trained = starter.fit([lesson(task, penetrance_study, everything)] * 10)
    [before], [after] = (x.extract(penetrance_study, Hints()) for x in (starter, trained))
    assert after.evidence == before.evidence
