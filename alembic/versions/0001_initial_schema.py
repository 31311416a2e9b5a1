"""The initial schema. Its triggers, views and built-in forms are in the folder 0001."""

from pathlib import Path

import sqlalchemy as sa
from alembic import op

from kbcurate.db.migrations import run_script

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_tables()
    connection = op.get_bind()
    for script in ("views", connection.dialect.name, "forms"):
        run_script(connection, Path(__file__).parent / revision / f"{script}.sql")


def create_tables() -> None:
    op.create_table(
        "kb_change",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("subject_id", sa.Integer(), nullable=False),
        sa.Column("attribute", sa.String(), nullable=False),
        sa.Column("old_value", sa.String()),
        sa.Column("new_value", sa.String()),
        sa.Column(
            "changed_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("CURRENT_TIMESTAMP"),
            nullable=False,
        ),
        sa.Column("database_user", sa.String()),
        sa.CheckConstraint("id > 0", name="kb_change_id"),
        sa.PrimaryKeyConstraint("id", name="kb_change_pkey"),
    )
    op.create_index("kb_change_subject_subject_id_idx", "kb_change", ["subject", "subject_id"])
    op.create_table(
        "kb_export",
        sa.Column("sha256", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("sha256", name="kb_export_pkey"),
    )
    op.create_table(
        "kb_form",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("results", sa.String()),
        sa.CheckConstraint("results IN ('risk', 'accuracy')", name="kb_form_results"),
        sa.PrimaryKeyConstraint("name", name="kb_form_pkey"),
    )
    op.create_table(
        "kb_model",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("task", sa.String(), nullable=False),
        sa.Column("method", sa.String(), nullable=False),
        sa.Column("data_hash", sa.String(), nullable=False),
        sa.Column("papers", sa.Integer(), nullable=False),
        sa.Column("held_back_papers", sa.Integer(), nullable=False),
        sa.Column("held_back_score", sa.Float()),
        sa.Column("previous_score", sa.Float()),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("CURRENT_TIMESTAMP"),
            nullable=False,
        ),
        sa.Column("weights", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="kb_model_pkey"),
    )
    op.create_index(
        "kb_model_one_active",
        "kb_model",
        ["task"],
        unique=True,
        sqlite_where=sa.text("active"),
        postgresql_where=sa.text("active"),
    )
    op.create_table(
        "kb_sheet",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("worksheet", sa.String(), nullable=False),
        sa.Column("review", sa.String()),
        sa.Column("heading", sa.String(), nullable=False),
        sa.Column("mapping", sa.String(), nullable=False),
        sa.Column("chosen", sa.String(), nullable=False),
        sa.Column("notation", sa.String(), nullable=False),
        sa.Column(
            "imported_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("CURRENT_TIMESTAMP"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id", name="kb_sheet_pkey"),
    )
    op.create_table(
        "kb_study",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("pmid", sa.String()),
        sa.Column("doi", sa.String()),
        sa.Column("pmcid", sa.String()),
        sa.Column("label", sa.String()),
        sa.Column("title", sa.String()),
        sa.Column("title_key", sa.String()),
        sa.Column("merged_into", sa.Integer()),
        sa.ForeignKeyConstraint(["merged_into"], ["kb_study.id"], name="kb_study_merged_into_fkey"),
        sa.PrimaryKeyConstraint("id", name="kb_study_pkey"),
        sa.UniqueConstraint("doi", name="kb_study_doi_key"),
        sa.UniqueConstraint("pmcid", name="kb_study_pmcid_key"),
        sa.UniqueConstraint("pmid", name="kb_study_pmid_key"),
    )
    op.create_index("kb_study_label_idx", "kb_study", ["label"])
    op.create_index("kb_study_merged_into_idx", "kb_study", ["merged_into"])
    op.create_index("kb_study_title_key_idx", "kb_study", ["title_key"])
    op.create_table(
        "kb_term",
        sa.Column("term", sa.String(), nullable=False),
        sa.Column("idf", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("term", name="kb_term_pkey"),
    )
    op.create_table(
        "kb_vocabulary",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("gene_count", sa.Integer(), nullable=False),
        sa.Column("cancer_count", sa.Integer(), nullable=False),
        sa.Column("concept_count", sa.Integer(), nullable=False),
        sa.Column("genes", sa.LargeBinary(), nullable=False),
        sa.Column("cancers", sa.LargeBinary(), nullable=False),
        sa.Column("concepts", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="kb_vocabulary_pkey"),
    )
    op.create_table(
        "kb_document",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("report_id", sa.Integer(), nullable=False),
        sa.Column("content_hash", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("format", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("full_text", sa.Boolean(), nullable=False),
        sa.Column("preference", sa.Integer(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("CURRENT_TIMESTAMP"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(["report_id"], ["kb_study.id"], name="kb_document_report_id_fkey"),
        sa.ForeignKeyConstraint(["study_id"], ["kb_study.id"], name="kb_document_study_id_fkey"),
        sa.PrimaryKeyConstraint("id", name="kb_document_pkey"),
        sa.UniqueConstraint(
            "report_id", "content_hash", name="kb_document_report_id_content_hash_key"
        ),
    )
    op.create_index("kb_document_content_hash_idx", "kb_document", ["content_hash"])
    op.create_index("kb_document_study_id_idx", "kb_document", ["study_id"])
    op.create_table(
        "kb_field",
        sa.Column("form", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("passage", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("description", sa.String(), server_default=sa.text("''"), nullable=False),
        sa.ForeignKeyConstraint(["form"], ["kb_form.name"], name="kb_field_form_fkey"),
        sa.PrimaryKeyConstraint("form", "name", name="kb_field_pkey"),
    )
    op.create_table(
        "kb_review",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("form", sa.String()),
        sa.Column("approvals", sa.Integer(), server_default=sa.text("1"), nullable=False),
        sa.CheckConstraint("approvals IN (1, 2)", name="kb_review_approvals"),
        sa.ForeignKeyConstraint(["form"], ["kb_form.name"], name="kb_review_form_fkey"),
        sa.PrimaryKeyConstraint("id", name="kb_review_pkey"),
        sa.UniqueConstraint("name", name="kb_review_name_key"),
    )
    op.create_table(
        "kb_direct_label",
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("task", sa.String(), nullable=False),
        sa.Column("labeller", sa.String(), nullable=False),
        sa.Column("sentence_position", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"], ["kb_document.id"], name="kb_direct_label_document_id_fkey"
        ),
        sa.PrimaryKeyConstraint(
            "document_id", "task", "labeller", "sentence_position", name="kb_direct_label_pkey"
        ),
    )
    op.create_table(
        "kb_entry",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("review_id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("report_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("status", sa.String(), server_default=sa.text("'pending'"), nullable=False),
        sa.Column("score", sa.Float()),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), server_default=sa.text("1"), nullable=False),
        sa.Column("fingerprint", sa.String(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("CURRENT_TIMESTAMP"),
            nullable=False,
        ),
        sa.Column("superseded_at", sa.DateTime(timezone=True)),
        sa.CheckConstraint("kind IN ('risk', 'field', 'accuracy')", name="kb_entry_kind"),
        sa.CheckConstraint(
            "origin IN ('model', 'tool', 'import', 'person')", name="kb_entry_origin"
        ),
        sa.CheckConstraint(
            "status IN ('pending', 'accepted', 'rejected', 'conflict', 'superseded')",
            name="kb_entry_status",
        ),
        sa.CheckConstraint("id > 0", name="kb_entry_id"),
        sa.CheckConstraint("score BETWEEN -1e308 AND 1e308", name="kb_entry_score_is_a_number"),
        sa.ForeignKeyConstraint(["report_id"], ["kb_study.id"], name="kb_entry_report_id_fkey"),
        sa.ForeignKeyConstraint(["review_id"], ["kb_review.id"], name="kb_entry_review_id_fkey"),
        sa.ForeignKeyConstraint(["study_id"], ["kb_study.id"], name="kb_entry_study_id_fkey"),
        sa.PrimaryKeyConstraint("id", name="kb_entry_pkey"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "kb_entry_answers",
        "kb_entry",
        ["review_id", "id"],
        sqlite_where=sa.text("status = 'accepted' AND kind = 'field'"),
        postgresql_where=sa.text("status = 'accepted' AND kind = 'field'"),
    )
    op.create_index(
        "kb_entry_queue",
        "kb_entry",
        ["study_id", "id"],
        sqlite_where=sa.text("status IN ('pending', 'conflict')"),
        postgresql_where=sa.text("status IN ('pending', 'conflict')"),
    )
    op.create_index(
        "kb_entry_review_queue",
        "kb_entry",
        ["review_id", "study_id", "id"],
        sqlite_where=sa.text("status IN ('pending', 'conflict')"),
        postgresql_where=sa.text("status IN ('pending', 'conflict')"),
    )
    op.create_index("kb_entry_study_id_idx", "kb_entry", ["study_id"])
    op.create_index(
        "kb_entry_suggested_once",
        "kb_entry",
        ["report_id", "review_id", "fingerprint"],
        unique=True,
        sqlite_where=sa.text("origin IN ('model', 'tool') AND status <> 'superseded'"),
        postgresql_where=sa.text("origin IN ('model', 'tool') AND status <> 'superseded'"),
    )
    op.create_table(
        "kb_labelled_document",
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("entries_state", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"], ["kb_document.id"], name="kb_labelled_document_document_id_fkey"
        ),
        sa.PrimaryKeyConstraint("document_id", name="kb_labelled_document_pkey"),
    )
    op.create_table(
        "kb_review_study",
        sa.Column("review_id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("label", sa.String()),
        sa.ForeignKeyConstraint(
            ["review_id"], ["kb_review.id"], name="kb_review_study_review_id_fkey"
        ),
        sa.ForeignKeyConstraint(
            ["study_id"], ["kb_study.id"], name="kb_review_study_study_id_fkey"
        ),
        sa.PrimaryKeyConstraint("review_id", "study_id", name="kb_review_study_pkey"),
    )
    op.create_index("kb_review_study_label_idx", "kb_review_study", ["label"])
    op.create_index("kb_review_study_study_id_idx", "kb_review_study", ["study_id"])
    op.create_table(
        "kb_sentence",
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("section", sa.String(), nullable=False),
        sa.Column("part", sa.String(), nullable=False),
        sa.Column("paragraph", sa.Integer(), nullable=False),
        sa.Column("page", sa.Integer()),
        sa.ForeignKeyConstraint(
            ["document_id"], ["kb_document.id"], name="kb_sentence_document_id_fkey"
        ),
        sa.PrimaryKeyConstraint("document_id", "position", name="kb_sentence_pkey"),
    )
    op.create_table(
        "kb_sheet_row",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sheet_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer()),
        sa.Column("review_id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer()),
        sa.Column("cells", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["review_id"], ["kb_review.id"], name="kb_sheet_row_review_id_fkey"
        ),
        sa.ForeignKeyConstraint(["sheet_id"], ["kb_sheet.id"], name="kb_sheet_row_sheet_id_fkey"),
        sa.ForeignKeyConstraint(["study_id"], ["kb_study.id"], name="kb_sheet_row_study_id_fkey"),
        sa.PrimaryKeyConstraint("id", name="kb_sheet_row_pkey"),
    )
    op.create_index("kb_sheet_row_sheet_id_idx", "kb_sheet_row", ["sheet_id"])
    op.create_table(
        "kb_table",
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("header_rows", sa.Integer(), nullable=False),
        sa.Column("caption", sa.String(), nullable=False),
        sa.Column("footnotes", sa.String(), nullable=False),
        sa.Column("page", sa.Integer()),
        sa.ForeignKeyConstraint(
            ["document_id"], ["kb_document.id"], name="kb_table_document_id_fkey"
        ),
        sa.PrimaryKeyConstraint("document_id", "position", name="kb_table_pkey"),
    )
    op.create_table(
        "kb_accuracy",
        sa.Column("entry_id", sa.Integer(), nullable=False),
        sa.Column("test", sa.String()),
        sa.Column("threshold", sa.String()),
        sa.Column("sensitivity", sa.Float()),
        sa.Column("specificity", sa.Float()),
        sa.Column("tp", sa.Integer()),
        sa.Column("fp", sa.Integer()),
        sa.Column("fn", sa.Integer()),
        sa.Column("tn", sa.Integer()),
        sa.Column("edited_by", sa.String()),
        sa.CheckConstraint(
            "fn BETWEEN 0 AND 2147483647 AND fn = CAST(fn AS INTEGER)",
            name="kb_accuracy_fn_is_a_count",
        ),
        sa.CheckConstraint(
            "fp BETWEEN 0 AND 2147483647 AND fp = CAST(fp AS INTEGER)",
            name="kb_accuracy_fp_is_a_count",
        ),
        sa.CheckConstraint(
            "sensitivity BETWEEN 0 AND 100", name="kb_accuracy_sensitivity_is_a_percentage"
        ),
        sa.CheckConstraint(
            "specificity BETWEEN 0 AND 100", name="kb_accuracy_specificity_is_a_percentage"
        ),
        sa.CheckConstraint(
            "tn BETWEEN 0 AND 2147483647 AND tn = CAST(tn AS INTEGER)",
            name="kb_accuracy_tn_is_a_count",
        ),
        sa.CheckConstraint(
            "tp BETWEEN 0 AND 2147483647 AND tp = CAST(tp AS INTEGER)",
            name="kb_accuracy_tp_is_a_count",
        ),
        sa.ForeignKeyConstraint(["entry_id"], ["kb_entry.id"], name="kb_accuracy_entry_id_fkey"),
        sa.PrimaryKeyConstraint("entry_id", name="kb_accuracy_pkey"),
    )
    op.create_table(
        "kb_cell",
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("table_position", sa.Integer(), nullable=False),
        sa.Column("row_position", sa.Integer(), nullable=False),
        sa.Column("column_position", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("row_span", sa.Integer(), nullable=False),
        sa.Column("column_span", sa.Integer(), nullable=False),
        sa.Column("indented", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id", "table_position"],
            ["kb_table.document_id", "kb_table.position"],
            name="kb_cell_document_id_fkey",
        ),
        sa.PrimaryKeyConstraint(
            "document_id", "table_position", "row_position", "column_position", name="kb_cell_pkey"
        ),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "kb_decision",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("entry_id", sa.Integer(), nullable=False),
        sa.Column("verdict", sa.String(), nullable=False),
        sa.Column("curator", sa.String(), nullable=False),
        sa.Column("note", sa.String()),
        sa.Column("revision", sa.Integer()),
        sa.Column(
            "decided_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("CURRENT_TIMESTAMP"),
            nullable=False,
        ),
        sa.Column("database_user", sa.String()),
        sa.Column("curator_key", sa.String()),
        sa.Column("own_work", sa.Boolean()),
        sa.CheckConstraint(
            "verdict IN ('accept', 'reject', 'reopen', 'withdraw')", name="kb_decision_verdict"
        ),
        sa.CheckConstraint("id > 0", name="kb_decision_id"),
        sa.ForeignKeyConstraint(["entry_id"], ["kb_entry.id"], name="kb_decision_entry_id_fkey"),
        sa.PrimaryKeyConstraint("id", name="kb_decision_pkey"),
    )
    op.create_index("kb_decision_entry_id_idx", "kb_decision", ["entry_id"])
    op.create_table(
        "kb_distant_label",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("entry_id", sa.Integer(), nullable=False),
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("task", sa.String(), nullable=False),
        sa.Column("sentence_position", sa.Integer()),
        sa.Column("table_position", sa.Integer()),
        sa.Column("row_position", sa.Integer()),
        sa.Column("column_position", sa.Integer()),
        sa.Column("method", sa.String(), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"], ["kb_document.id"], name="kb_distant_label_document_id_fkey"
        ),
        sa.ForeignKeyConstraint(
            ["entry_id"], ["kb_entry.id"], name="kb_distant_label_entry_id_fkey"
        ),
        sa.PrimaryKeyConstraint("id", name="kb_distant_label_pkey"),
    )
    op.create_index(
        "kb_distant_label_document_id_task_idx", "kb_distant_label", ["document_id", "task"]
    )
    op.create_table(
        "kb_edit",
        sa.Column("entry_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("editor", sa.String()),
        sa.Column("old_values", sa.String(), nullable=False),
        sa.Column("new_values", sa.String(), nullable=False),
        sa.Column(
            "edited_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("CURRENT_TIMESTAMP"),
            nullable=False,
        ),
        sa.Column("database_user", sa.String()),
        sa.ForeignKeyConstraint(["entry_id"], ["kb_entry.id"], name="kb_edit_entry_id_fkey"),
        sa.PrimaryKeyConstraint("entry_id", "revision", name="kb_edit_pkey"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "kb_evidence",
        sa.Column("entry_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("document_id", sa.Integer()),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("sentence_position", sa.Integer()),
        sa.Column("table_position", sa.Integer()),
        sa.Column("row_position", sa.Integer()),
        sa.Column("column_position", sa.Integer()),
        sa.Column("span_start", sa.Integer()),
        sa.Column("span_end", sa.Integer()),
        sa.ForeignKeyConstraint(
            ["document_id"], ["kb_document.id"], name="kb_evidence_document_id_fkey"
        ),
        sa.ForeignKeyConstraint(["entry_id"], ["kb_entry.id"], name="kb_evidence_entry_id_fkey"),
        sa.PrimaryKeyConstraint("entry_id", "position", name="kb_evidence_pkey"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "kb_field_value",
        sa.Column("entry_id", sa.Integer(), nullable=False),
        sa.Column("field", sa.String(), nullable=False),
        sa.Column("value", sa.String(), nullable=False),
        sa.Column("code", sa.String()),
        sa.Column("edited_by", sa.String()),
        sa.ForeignKeyConstraint(["entry_id"], ["kb_entry.id"], name="kb_field_value_entry_id_fkey"),
        sa.PrimaryKeyConstraint("entry_id", name="kb_field_value_pkey"),
    )
    op.create_table(
        "kb_risk_object",
        sa.Column("entry_id", sa.Integer(), nullable=False),
        sa.Column("gene", sa.String()),
        sa.Column("variant", sa.String()),
        sa.Column("cancer", sa.String()),
        sa.Column("measure", sa.String()),
        sa.Column("estimate", sa.Float()),
        sa.Column("ci_lower", sa.Float()),
        sa.Column("ci_upper", sa.Float()),
        sa.Column("age", sa.Float()),
        sa.Column("subgroup", sa.String()),
        sa.Column("sex", sa.String()),
        sa.Column("race", sa.String()),
        sa.Column("carriers", sa.Integer()),
        sa.Column("edited_by", sa.String()),
        sa.CheckConstraint(
            "measure IN ('OR', 'HR', 'RR', 'SIR', 'CR')", name="kb_risk_object_measure"
        ),
        sa.CheckConstraint("age BETWEEN -1e308 AND 1e308", name="kb_risk_object_age_is_a_number"),
        sa.CheckConstraint(
            "carriers BETWEEN 0 AND 2147483647 AND carriers = CAST(carriers AS INTEGER)",
            name="kb_risk_object_carriers_is_a_count",
        ),
        sa.CheckConstraint(
            "ci_lower BETWEEN -1e308 AND 1e308", name="kb_risk_object_ci_lower_is_a_number"
        ),
        sa.CheckConstraint(
            "ci_upper BETWEEN -1e308 AND 1e308", name="kb_risk_object_ci_upper_is_a_number"
        ),
        sa.CheckConstraint(
            "estimate BETWEEN -1e308 AND 1e308", name="kb_risk_object_estimate_is_a_number"
        ),
        sa.ForeignKeyConstraint(["entry_id"], ["kb_entry.id"], name="kb_risk_object_entry_id_fkey"),
        sa.PrimaryKeyConstraint("entry_id", name="kb_risk_object_pkey"),
    )
    op.create_index("kb_risk_object_by_gene", "kb_risk_object", ["gene", "cancer", "entry_id"])
    op.create_table(
        "kb_sheet_entry",
        sa.Column("row_id", sa.Integer(), nullable=False),
        sa.Column("entry_id", sa.Integer(), nullable=False),
        sa.Column("stated", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["entry_id"], ["kb_entry.id"], name="kb_sheet_entry_entry_id_fkey"),
        sa.ForeignKeyConstraint(["row_id"], ["kb_sheet_row.id"], name="kb_sheet_entry_row_id_fkey"),
        sa.PrimaryKeyConstraint("row_id", "entry_id", name="kb_sheet_entry_pkey"),
        sqlite_with_rowid=False,
    )
    op.create_index("kb_sheet_entry_entry_id_idx", "kb_sheet_entry", ["entry_id"])
    op.create_table(
        "kb_sheet_row_version",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("row_id", sa.Integer(), nullable=False),
        sa.Column("cells", sa.String(), nullable=False),
        sa.Column("replaced_by", sa.String(), nullable=False),
        sa.Column(
            "replaced_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("CURRENT_TIMESTAMP"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["row_id"], ["kb_sheet_row.id"], name="kb_sheet_row_version_row_id_fkey"
        ),
        sa.PrimaryKeyConstraint("id", name="kb_sheet_row_version_pkey"),
    )
    op.create_index("kb_sheet_row_version_row_id_idx", "kb_sheet_row_version", ["row_id"])
