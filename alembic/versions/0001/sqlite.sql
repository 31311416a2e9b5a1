-- The rules of sign-off; postgresql.sql holds the same. They rely on neither foreign keys nor
-- Python's functions, which a shell lacks. REPLACE deletes a row without firing a DELETE trigger,
-- so each INSERT trigger also refuses a row that collides with a stored one.

-- The letters that have no counterpart in `folded` are dropped from a name.
CREATE VIEW kb_name_folding AS
SELECT letters || ' .,-_''’' || char(9, 10, 13, 160, 173, 768, 769, 770, 771, 776, 778, 780, 807)
    || char(8201, 8203, 8204, 8205, 8239, 8288, 12288, 65279) AS letters, folded
FROM kb_letter_folding;

-- Entries -----------------------------------------------------------------------------------------

CREATE TRIGGER kb_entry_insert BEFORE INSERT ON kb_entry BEGIN
    SELECT RAISE(ABORT, 'kbcurate: an entry''s status follows from decisions. Use: INSERT INTO kb_decision (entry_id, verdict, curator) VALUES (17, ''accept'', ''your name'');')
    WHERE NEW.status IS NOT 'pending' OR NEW.revision IS NOT 1 OR NEW.superseded_at IS NOT NULL;
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.')
    WHERE EXISTS (SELECT 1 FROM kb_entry WHERE id = NEW.id);
    SELECT RAISE(ABORT, 'kbcurate: this finding was suggested before. Decide on that entry instead.')
    WHERE NEW.origin IN ('model', 'tool') AND EXISTS (
        SELECT 1 FROM kb_entry
        WHERE (report_id, review_id, fingerprint) = (NEW.report_id, NEW.review_id, NEW.fingerprint)
            AND origin IN ('model', 'tool') AND status <> 'superseded'
    );
    SELECT RAISE(ABORT, 'kbcurate: an entry belongs to the study of its report. Use kbcurate study link or unlink.')
    WHERE NEW.study_id IS NOT
        (SELECT coalesce(merged_into, id) FROM kb_study WHERE id = NEW.report_id);
    SELECT RAISE(ABORT, 'kbcurate: there is no such review. Take an id from kb_review.')
    WHERE NOT EXISTS (SELECT 1 FROM kb_review WHERE id = NEW.review_id);
END;

CREATE TRIGGER kb_entry_update BEFORE UPDATE ON kb_entry BEGIN
    SELECT RAISE(ABORT, 'kbcurate: an entry''s status follows from decisions. Use: INSERT INTO kb_decision (entry_id, verdict, curator) VALUES (17, ''accept'', ''your name'');')
    WHERE (NEW.status, NEW.superseded_at) IS NOT (OLD.status, OLD.superseded_at) AND NOT CASE
        WHEN NEW.superseded_at IS OLD.superseded_at
            THEN NEW.status IS (SELECT status FROM kb_tally WHERE entry_id = OLD.id)
        ELSE NEW.status IS 'superseded' AND OLD.origin = 'model'
            AND (SELECT untouched FROM kb_entry_state WHERE id = OLD.id)
    END;
    SELECT RAISE(ABORT, 'kbcurate: an entry keeps its review, origin and revision. Edit its values, or reject it and add another.')
    WHERE (NEW.id, NEW.review_id, NEW.kind, NEW.origin, NEW.fingerprint, NEW.created_at)
            IS NOT (OLD.id, OLD.review_id, OLD.kind, OLD.origin, OLD.fingerprint, OLD.created_at)
        OR NEW.revision IS NOT OLD.revision AND NEW.revision IS NOT
            (SELECT coalesce(max(revision), 1) FROM kb_edit WHERE entry_id = OLD.id)
        OR (NEW.score, NEW.author) IS NOT (OLD.score, OLD.author)
            AND NOT (SELECT untouched AND origin = 'model' FROM kb_entry_state WHERE id = OLD.id);
    SELECT RAISE(ABORT, 'kbcurate: an entry belongs to the study of its report. Use kbcurate study link or unlink.')
    WHERE (NEW.study_id, NEW.report_id) IS NOT (OLD.study_id, OLD.report_id) AND EXISTS (
        SELECT 1 FROM (SELECT OLD.report_id AS id UNION ALL SELECT NEW.report_id) report
        LEFT JOIN kb_study s ON s.id = report.id
        WHERE coalesce(s.merged_into, s.id) IS NOT NEW.study_id
    );
    SELECT RAISE(ABORT, 'kbcurate: this finding was suggested before. Decide on that entry instead.')
    WHERE NEW.report_id <> OLD.report_id AND NEW.origin IN ('model', 'tool') AND EXISTS (
        SELECT 1 FROM kb_entry
        WHERE (report_id, review_id, fingerprint) = (NEW.report_id, NEW.review_id, NEW.fingerprint)
            AND origin IN ('model', 'tool') AND status <> 'superseded'
    );
END;

CREATE TRIGGER kb_entry_delete BEFORE DELETE ON kb_entry BEGIN
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.');
END;

CREATE TRIGGER kb_pending_update INSTEAD OF UPDATE ON kb_pending BEGIN
    SELECT RAISE(ABORT, 'kbcurate: kb_pending is for reading. Correct values in kb_risk_object, kb_field_value or kb_accuracy. To decide, use: INSERT INTO kb_decision (entry_id, verdict, curator) VALUES (17, ''accept'', ''your name'');');
END;

-- Values and evidence -----------------------------------------------------------------------------

CREATE VIEW kb_values_as_json AS
SELECT e.id AS entry_id, CASE e.kind
    WHEN 'risk' THEN (SELECT json_object(
        'gene', gene, 'variant', variant, 'cancer', cancer, 'measure', measure,
        'estimate', estimate, 'ci_lower', ci_lower, 'ci_upper', ci_upper, 'age', age,
        'subgroup', subgroup, 'sex', sex, 'race', race, 'carriers', carriers
    ) FROM kb_risk_object WHERE entry_id = e.id)
    WHEN 'field' THEN (SELECT json_object(
        'field', field, 'value', value, 'code', code
    ) FROM kb_field_value WHERE entry_id = e.id)
    WHEN 'accuracy' THEN (SELECT json_object(
        'test', test, 'threshold', threshold, 'sensitivity', sensitivity,
        'specificity', specificity, 'tp', tp, 'fp', fp, 'fn', fn, 'tn', tn
    ) FROM kb_accuracy WHERE entry_id = e.id)
END AS json
FROM kb_entry e;

CREATE TRIGGER kb_risk_object_insert BEFORE INSERT ON kb_risk_object BEGIN
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.')
    WHERE EXISTS (SELECT 1 FROM kb_risk_object WHERE entry_id = NEW.entry_id);
    SELECT RAISE(ABORT, 'kbcurate: values belong to a stored entry of their kind. Use kbcurate add.')
    WHERE NEW.edited_by IS NOT NULL
        OR NOT EXISTS (SELECT 1 FROM kb_entry WHERE id = NEW.entry_id AND kind = 'risk');
END;

CREATE TRIGGER kb_risk_object_update AFTER UPDATE ON kb_risk_object BEGIN
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.')
    WHERE NEW.entry_id <> OLD.entry_id;
    INSERT INTO kb_edit (entry_id, revision, editor, new_values, old_values)
    SELECT e.id, e.revision + 1, nullif(trim(NEW.edited_by), ''), v.json, json_object(
        'gene', OLD.gene, 'variant', OLD.variant, 'cancer', OLD.cancer, 'measure', OLD.measure,
        'estimate', OLD.estimate, 'ci_lower', OLD.ci_lower, 'ci_upper', OLD.ci_upper,
        'age', OLD.age, 'subgroup', OLD.subgroup, 'sex', OLD.sex, 'race', OLD.race,
        'carriers', OLD.carriers
    )
    FROM kb_entry e JOIN kb_values_as_json v ON v.entry_id = e.id
    WHERE e.id = OLD.entry_id AND (
        NEW.gene, NEW.variant, NEW.cancer, NEW.measure, NEW.estimate, NEW.ci_lower,
        NEW.ci_upper, NEW.age, NEW.subgroup, NEW.sex, NEW.race, NEW.carriers
    ) IS NOT (
        OLD.gene, OLD.variant, OLD.cancer, OLD.measure, OLD.estimate, OLD.ci_lower,
        OLD.ci_upper, OLD.age, OLD.subgroup, OLD.sex, OLD.race, OLD.carriers
    );
    UPDATE kb_risk_object SET edited_by = NULL
    WHERE entry_id = OLD.entry_id AND edited_by IS NOT NULL;
END;

CREATE TRIGGER kb_risk_object_delete BEFORE DELETE ON kb_risk_object BEGIN
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.');
END;

CREATE TRIGGER kb_field_value_insert BEFORE INSERT ON kb_field_value BEGIN
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.')
    WHERE EXISTS (SELECT 1 FROM kb_field_value WHERE entry_id = NEW.entry_id);
    SELECT RAISE(ABORT, 'kbcurate: values belong to a stored entry of their kind. Use kbcurate add.')
    WHERE NEW.edited_by IS NOT NULL
        OR NOT EXISTS (SELECT 1 FROM kb_entry WHERE id = NEW.entry_id AND kind = 'field');
END;

CREATE TRIGGER kb_field_value_update AFTER UPDATE ON kb_field_value BEGIN
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.')
    WHERE NEW.entry_id <> OLD.entry_id;
    INSERT INTO kb_edit (entry_id, revision, editor, new_values, old_values)
    SELECT e.id, e.revision + 1, nullif(trim(NEW.edited_by), ''), v.json, json_object(
        'field', OLD.field, 'value', OLD.value, 'code', OLD.code
    )
    FROM kb_entry e JOIN kb_values_as_json v ON v.entry_id = e.id
    WHERE e.id = OLD.entry_id AND (
        NEW.field, NEW.value, NEW.code
    ) IS NOT (
        OLD.field, OLD.value, OLD.code
    );
    UPDATE kb_field_value SET edited_by = NULL
    WHERE entry_id = OLD.entry_id AND edited_by IS NOT NULL;
END;

CREATE TRIGGER kb_field_value_delete BEFORE DELETE ON kb_field_value BEGIN
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.');
END;

CREATE TRIGGER kb_accuracy_insert BEFORE INSERT ON kb_accuracy BEGIN
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.')
    WHERE EXISTS (SELECT 1 FROM kb_accuracy WHERE entry_id = NEW.entry_id);
    SELECT RAISE(ABORT, 'kbcurate: values belong to a stored entry of their kind. Use kbcurate add.')
    WHERE NEW.edited_by IS NOT NULL
        OR NOT EXISTS (SELECT 1 FROM kb_entry WHERE id = NEW.entry_id AND kind = 'accuracy');
END;

CREATE TRIGGER kb_accuracy_update AFTER UPDATE ON kb_accuracy BEGIN
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.')
    WHERE NEW.entry_id <> OLD.entry_id;
    INSERT INTO kb_edit (entry_id, revision, editor, new_values, old_values)
    SELECT e.id, e.revision + 1, nullif(trim(NEW.edited_by), ''), v.json, json_object(
        'test', OLD.test, 'threshold', OLD.threshold, 'sensitivity', OLD.sensitivity,
        'specificity', OLD.specificity, 'tp', OLD.tp, 'fp', OLD.fp, 'fn', OLD.fn, 'tn', OLD.tn
    )
    FROM kb_entry e JOIN kb_values_as_json v ON v.entry_id = e.id
    WHERE e.id = OLD.entry_id AND (
        NEW.test, NEW.threshold, NEW.sensitivity, NEW.specificity, NEW.tp, NEW.fp, NEW.fn,
        NEW.tn
    ) IS NOT (
        OLD.test, OLD.threshold, OLD.sensitivity, OLD.specificity, OLD.tp, OLD.fp, OLD.fn,
        OLD.tn
    );
    UPDATE kb_accuracy SET edited_by = NULL
    WHERE entry_id = OLD.entry_id AND edited_by IS NOT NULL;
END;

CREATE TRIGGER kb_accuracy_delete BEFORE DELETE ON kb_accuracy BEGIN
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.');
END;

CREATE TRIGGER kb_evidence_insert BEFORE INSERT ON kb_evidence BEGIN
    SELECT RAISE(ABORT, 'kbcurate: evidence cannot change, nor be added after an edit or a decision. Add a new entry instead.')
    WHERE NOT EXISTS (SELECT 1 FROM kb_entry_state WHERE id = NEW.entry_id AND untouched)
        OR EXISTS
            (SELECT 1 FROM kb_evidence WHERE entry_id = NEW.entry_id AND position = NEW.position);
END;

CREATE TRIGGER kb_evidence_update BEFORE UPDATE ON kb_evidence BEGIN
    SELECT RAISE(ABORT, 'kbcurate: evidence cannot change, nor be added after an edit or a decision. Add a new entry instead.');
END;

CREATE TRIGGER kb_evidence_delete BEFORE DELETE ON kb_evidence BEGIN
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.');
END;

CREATE TRIGGER kb_document_delete BEFORE DELETE ON kb_document BEGIN
    SELECT RAISE(ABORT, 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.')
    FROM kb_entry e JOIN kb_evidence q ON q.entry_id = e.id
    WHERE e.study_id = OLD.study_id AND q.document_id = OLD.id;
END;

-- Edits -------------------------------------------------------------------------------------------

-- SQLite cannot tell a trigger's INSERT from a user's, so a row must agree with the record.
CREATE TRIGGER kb_edit_insert BEFORE INSERT ON kb_edit BEGIN
    SELECT RAISE(ABORT, 'kbcurate: the values of a signed entry cannot change. Reopen it first: kbcurate reopen ID, or INSERT INTO kb_decision (entry_id, verdict, curator) VALUES (17, ''reopen'', ''your name'');')
    FROM kb_entry WHERE id = NEW.entry_id AND status IN ('accepted', 'rejected');
    SELECT RAISE(ABORT, 'kbcurate: the entry was superseded. See the current ones in kb_pending.')
    FROM kb_entry WHERE id = NEW.entry_id AND status = 'superseded';
    SELECT RAISE(ABORT, 'kbcurate: history is written by the database. UPDATE the entry''s values instead.')
    WHERE (NEW.revision, NEW.new_values, NEW.old_values, NEW.edited_at, NEW.database_user) IS NOT (
        SELECT e.revision + 1, v.json, coalesce(x.new_values, NEW.old_values),
            CURRENT_TIMESTAMP, NULL
        FROM kb_entry e JOIN kb_values_as_json v ON v.entry_id = e.id
        LEFT JOIN kb_edit x ON x.entry_id = e.id AND x.revision = e.revision
        WHERE e.id = NEW.entry_id
    );
END;

CREATE TRIGGER kb_edit_voids_verdicts AFTER INSERT ON kb_edit BEGIN
    UPDATE kb_entry SET revision = NEW.revision WHERE id = NEW.entry_id;
    UPDATE kb_entry SET status = 'pending' WHERE id = NEW.entry_id;
END;

CREATE TRIGGER kb_edit_update BEFORE UPDATE ON kb_edit BEGIN
    SELECT RAISE(ABORT, 'kbcurate: decisions and history are never changed or deleted. Add a new decision instead.');
END;

CREATE TRIGGER kb_edit_delete BEFORE DELETE ON kb_edit BEGIN
    SELECT RAISE(ABORT, 'kbcurate: decisions and history are never changed or deleted. Add a new decision instead.');
END;

-- Decisions ---------------------------------------------------------------------------------------

CREATE TRIGGER kb_decision_insert BEFORE INSERT ON kb_decision BEGIN
    SELECT RAISE(ABORT, 'kbcurate: decisions and history are never changed or deleted. Add a new decision instead.')
    WHERE NEW.id > 0 OR NEW.curator_key IS NOT NULL;  -- An id yet to be chosen reads as -1.
    SELECT CASE
        WHEN coalesce(NEW.verdict, '') NOT IN ('accept', 'reject', 'reopen', 'withdraw') THEN
            RAISE(ABORT, 'kbcurate: there is no such verdict. Write ''accept'', ''reject'', ''reopen'' or ''withdraw'', in lower case.')
        WHEN NOT coalesce(e.has_values, false) THEN
            RAISE(ABORT, 'kbcurate: there is no such entry. Take an id from kb_pending.')
        WHEN e.status = 'superseded' THEN
            RAISE(ABORT, 'kbcurate: the entry was superseded. See the current ones in kb_pending.')
        WHEN NEW.revision <> e.revision THEN
            RAISE(ABORT, 'kbcurate: the entry was edited after it was shown. Look at it again, then decide.')
        WHEN NEW.curator IS NULL THEN
            RAISE(ABORT, 'kbcurate: a decision needs the name of its curator, and ''import'' is kept for imports.')
        WHEN NEW.curator = 'import'
            AND NOT (e.as_imported AND NEW.verdict IN ('accept', 'withdraw')) THEN
            RAISE(ABORT, 'kbcurate: an import decides only on entries that it brought and that no person has touched. Decide under your own name.')
    END
    FROM (SELECT 1) LEFT JOIN kb_entry_state e ON e.id = NEW.entry_id;
END;

-- Imports come by the ten thousand, and need no comparing of names.
CREATE TRIGGER kb_decision_of_import AFTER INSERT ON kb_decision WHEN NEW.curator = 'import' BEGIN
    UPDATE kb_decision
    SET revision = 1, decided_at = CURRENT_TIMESTAMP, database_user = NULL, curator_key = 'import',
        own_work = false
    WHERE id = NEW.id;
    UPDATE kb_entry SET status = iif(NEW.verdict = 'accept', 'accepted', 'superseded')
    WHERE id = NEW.entry_id;
END;

CREATE TRIGGER kb_decision_of_person AFTER INSERT ON kb_decision WHEN NEW.curator <> 'import' BEGIN
    UPDATE kb_decision SET decided_at = CURRENT_TIMESTAMP, database_user = NULL,
        (revision, curator_key, own_work) = (
            -- PostgreSQL's translate(), for the curator's name and the writer's.
            WITH RECURSIVE folding (who, rest, key) AS (
                SELECT 'curator', CAST(NEW.curator AS TEXT), ''
                UNION ALL
                SELECT 'writer', writer, '' FROM kb_entry_state WHERE id = NEW.entry_id
                UNION ALL
                SELECT who, substr(rest, 2), key || iif(
                    instr(letters, substr(rest, 1, 1)),
                    substr(folded, instr(letters, substr(rest, 1, 1)), 1),
                    substr(rest, 1, 1)
                ) FROM folding, kb_name_folding WHERE rest <> ''
            )
            SELECT e.revision, curator.key, writer.key IS curator.key AND e.status <> 'accepted'
            FROM kb_entry e
            LEFT JOIN folding curator ON curator.who = 'curator' AND curator.rest = ''
            LEFT JOIN folding writer ON writer.who = 'writer' AND writer.rest = ''
            WHERE e.id = NEW.entry_id
        )
    WHERE id = NEW.id;
    SELECT RAISE(ABORT, 'kbcurate: a decision needs the name of its curator, and ''import'' is kept for imports.')
    FROM kb_decision WHERE id = NEW.id AND coalesce(curator_key, '') IN ('', 'import');
    UPDATE kb_entry SET status = (SELECT status FROM kb_tally WHERE entry_id = NEW.entry_id)
    WHERE id = NEW.entry_id;
END;

-- A row lacks its key only while the triggers above complete it.
CREATE TRIGGER kb_decision_update BEFORE UPDATE ON kb_decision
WHEN OLD.curator_key IS NOT NULL BEGIN
    SELECT RAISE(ABORT, 'kbcurate: decisions and history are never changed or deleted. Add a new decision instead.');
END;

CREATE TRIGGER kb_decision_delete BEFORE DELETE ON kb_decision BEGIN
    SELECT RAISE(ABORT, 'kbcurate: decisions and history are never changed or deleted. Add a new decision instead.');
END;

-- Studies and reviews -----------------------------------------------------------------------------

CREATE TRIGGER kb_study_insert BEFORE INSERT ON kb_study BEGIN
    SELECT RAISE(ABORT, 'kbcurate: a study or review that has entries is never deleted or replaced. UPDATE it instead.')
    FROM kb_study s JOIN kb_entry e ON e.study_id = coalesce(s.merged_into, s.id)
    WHERE s.id = NEW.id OR s.pmid = NEW.pmid OR s.doi = NEW.doi OR s.pmcid = NEW.pmcid;
END;

CREATE TRIGGER kb_study_update BEFORE UPDATE ON kb_study BEGIN
    SELECT RAISE(ABORT, 'kbcurate: a study or review that has entries is never deleted or replaced. UPDATE it instead.')
    WHERE NEW.id <> OLD.id OR EXISTS (
        SELECT 1 FROM kb_study s JOIN kb_entry e ON e.study_id = coalesce(s.merged_into, s.id)
        WHERE s.id <> OLD.id AND (s.pmid = NEW.pmid OR s.doi = NEW.doi OR s.pmcid = NEW.pmcid)
    );
END;

CREATE TRIGGER kb_study_logs_change AFTER UPDATE ON kb_study BEGIN
    INSERT INTO kb_change (subject, subject_id, attribute, old_value, new_value)
    SELECT 'study', NEW.id, * FROM (
        SELECT 'pmid' AS attribute, OLD.pmid AS was, NEW.pmid AS becomes
        UNION ALL SELECT 'doi', OLD.doi, NEW.doi
        UNION ALL SELECT 'pmcid', OLD.pmcid, NEW.pmcid
        UNION ALL SELECT 'label', OLD.label, NEW.label
        UNION ALL SELECT 'title', OLD.title, NEW.title
        UNION ALL SELECT 'merged_into', OLD.merged_into, NEW.merged_into
    )
    WHERE was IS NOT becomes AND (was IS NOT NULL OR attribute IN ('pmid', 'merged_into'));
END;

CREATE TRIGGER kb_study_delete BEFORE DELETE ON kb_study BEGIN
    SELECT RAISE(ABORT, 'kbcurate: a study or review that has entries is never deleted or replaced. UPDATE it instead.')
    FROM kb_entry WHERE study_id = coalesce(OLD.merged_into, OLD.id);
END;

CREATE TRIGGER kb_review_insert BEFORE INSERT ON kb_review BEGIN
    SELECT RAISE(ABORT, 'kbcurate: a study or review that has entries is never deleted or replaced. UPDATE it instead.')
    FROM kb_review r WHERE (r.id = NEW.id OR r.name = NEW.name)
        AND EXISTS (SELECT 1 FROM kb_entry WHERE review_id = r.id);
END;

CREATE TRIGGER kb_review_update BEFORE UPDATE ON kb_review BEGIN
    SELECT RAISE(ABORT, 'kbcurate: a study or review that has entries is never deleted or replaced. UPDATE it instead.')
    WHERE NEW.id <> OLD.id OR EXISTS (
        SELECT 1 FROM kb_review r WHERE r.id <> OLD.id AND r.name = NEW.name
            AND EXISTS (SELECT 1 FROM kb_entry WHERE review_id = r.id)
    );
END;

-- Entries follow the rule in force, so lowering it for a moment leaves nothing accepted.
CREATE TRIGGER kb_review_recounts AFTER UPDATE ON kb_review
WHEN NEW.approvals <> OLD.approvals BEGIN
    INSERT INTO kb_change (subject, subject_id, attribute, old_value, new_value)
    VALUES ('review', NEW.id, 'approvals', OLD.approvals, NEW.approvals);
    UPDATE kb_entry SET status = (SELECT status FROM kb_tally WHERE entry_id = kb_entry.id)
    WHERE review_id = NEW.id AND id IN (SELECT entry_id FROM kb_decision WHERE curator <> 'import');
END;

CREATE TRIGGER kb_review_delete BEFORE DELETE ON kb_review BEGIN
    SELECT RAISE(ABORT, 'kbcurate: a study or review that has entries is never deleted or replaced. UPDATE it instead.')
    FROM kb_entry WHERE review_id = OLD.id;
END;

CREATE TRIGGER kb_change_insert BEFORE INSERT ON kb_change BEGIN
    SELECT RAISE(ABORT, 'kbcurate: decisions and history are never changed or deleted. Add a new decision instead.')
    WHERE NEW.id > 0 OR NEW.changed_at IS NOT CURRENT_TIMESTAMP;
END;

CREATE TRIGGER kb_change_update BEFORE UPDATE ON kb_change BEGIN
    SELECT RAISE(ABORT, 'kbcurate: decisions and history are never changed or deleted. Add a new decision instead.');
END;

CREATE TRIGGER kb_change_delete BEFORE DELETE ON kb_change BEGIN
    SELECT RAISE(ABORT, 'kbcurate: decisions and history are never changed or deleted. Add a new decision instead.');
END;
