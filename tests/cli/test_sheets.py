import json


def test_forms_checks_and_export(cli, sqlite_kb, tmp_path):
    sheet = tmp_path / "ours.csv"
    sheet.write_text("PMID,Gene,OR,CI\n99000401,ATM,5,1-4\n", encoding="utf-8")
    sqlite_kb.ingest(sheet)

    cli("form", "add", "dta", "sample type")
    cli("form", "use", "dta", "--review", "fever", "--approvals", "2")

    assert "  sample_type\n  Reviews: dta, fever (2 approvals)" in cli("form").stdout
    assert json.loads(cli("check", "--json").stdout)["row"] == 2
    assert "1 row" in cli("export", "out.csv", "--layout", "source").stdout
    assert (tmp_path / "out.csv").read_text("utf-8") == sheet.read_text("utf-8")
