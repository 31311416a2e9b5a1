import pytest

from kbcurate.errors import InputError, NotFoundError


def form(kb, name):
    return next(form for form in kb.forms() if form.name == name)


def test_a_form_is_defined_and_used(kb):
    for _ in range(2):
        kb.create_form("antigen", "accuracy")
        kb.add_field("antigen", "Sample type", description="The specimen")
    kb.add_field("antigen", "ascertainment", passage=True)
    kb.add_field("antigen", "setting")
    kb.remove_field("antigen", "Setting")
    kb.use_form("antigen", "2027 update", approvals=2)

    antigen = form(kb, "antigen")
    assert antigen.fields == (("sample_type", False, "The specimen"), ("ascertainment", True, ""))
    assert [(r.name, r.approvals) for r in antigen.reviews] == [("antigen", 1), ("2027 update", 2)]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda kb: kb.add_field("absent", "setting"), NotFoundError),
        (lambda kb: kb.add_field("dta", "Gene"), InputError),
        (lambda kb: kb.add_field("dta", "?"), InputError),
        (lambda kb: kb.add_field("dta", "ascertainment"), InputError),
        (lambda kb: kb.remove_field("dta", "absent"), NotFoundError),
        (lambda kb: kb.create_form("dta", "risk"), InputError),
        (lambda kb: kb.create_form(" "), InputError),
        (lambda kb: kb.use_form("dta", "penetrance"), InputError),
        (lambda kb: kb.use_form("dta", "typhoid", 3), InputError),
    ],
)
def test_a_refused_change_leaves_the_forms_as_they_were(sqlite_kb, call, error):
    before = sqlite_kb.forms()

    with pytest.raises(error):
        call(sqlite_kb)

    assert sqlite_kb.forms() == before
