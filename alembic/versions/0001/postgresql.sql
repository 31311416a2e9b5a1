-- The rules of sign-off; sqlite.sql holds the same. The end of this file gives the functions
-- their privileges and settings.

-- The letters that have no counterpart in `folded` are dropped from a name.
CREATE VIEW kb_name_folding AS
SELECT letters || E' .,-_''’\t\n\r\u00A0\u00AD\u0300\u0301\u0302\u0303\u0308\u030A\u030C\u0327'
    || E'\u2009\u200B\u200C\u200D\u202F\u2060\u3000\uFEFF' AS letters, folded
FROM kb_letter_folding;

-- What is never deleted or changed ----------------------------------------------------------------

CREATE FUNCTION kb_keep_entries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.';
END $$;

CREATE FUNCTION kb_keep_history() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'kbcurate: decisions and history are never changed or deleted. Add a new decision instead.';
END $$;

-- For each statement, since TRUNCATE fires no trigger for a row.
CREATE TRIGGER kb_entry_kept BEFORE DELETE OR TRUNCATE ON kb_entry
EXECUTE FUNCTION kb_keep_entries();
CREATE TRIGGER kb_risk_object_kept BEFORE DELETE OR TRUNCATE ON kb_risk_object
EXECUTE FUNCTION kb_keep_entries();
CREATE TRIGGER kb_field_value_kept BEFORE DELETE OR TRUNCATE ON kb_field_value
EXECUTE FUNCTION kb_keep_entries();
CREATE TRIGGER kb_accuracy_kept BEFORE DELETE OR TRUNCATE ON kb_accuracy
EXECUTE FUNCTION kb_keep_entries();
CREATE TRIGGER kb_evidence_kept BEFORE DELETE OR TRUNCATE ON kb_evidence
EXECUTE FUNCTION kb_keep_entries();
CREATE TRIGGER kb_decision_kept BEFORE UPDATE OR DELETE OR TRUNCATE ON kb_decision
EXECUTE FUNCTION kb_keep_history();
CREATE TRIGGER kb_edit_kept BEFORE UPDATE OR DELETE OR TRUNCATE ON kb_edit
EXECUTE FUNCTION kb_keep_history();
CREATE TRIGGER kb_change_kept BEFORE UPDATE OR DELETE OR TRUNCATE ON kb_change
EXECUTE FUNCTION kb_keep_history();

CREATE FUNCTION kb_check_history() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF pg_trigger_depth() < 2 THEN
        RAISE 'kbcurate: history is written by the database. UPDATE the entry''s values instead.';
    END IF;
    NEW.database_user := session_user;
    RETURN NEW;
END $$;
CREATE TRIGGER kb_edit_insert BEFORE INSERT ON kb_edit
FOR EACH ROW EXECUTE FUNCTION kb_check_history();
CREATE TRIGGER kb_change_insert BEFORE INSERT ON kb_change
FOR EACH ROW EXECUTE FUNCTION kb_check_history();

-- Entries -----------------------------------------------------------------------------------------

CREATE FUNCTION kb_check_new_entries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT FROM added WHERE status <> 'pending' OR revision <> 1 OR superseded_at IS NOT NULL
    ) THEN
        RAISE 'kbcurate: an entry''s status follows from decisions. Use: INSERT INTO kb_decision (entry_id, verdict, curator) VALUES (17, ''accept'', ''your name'');';
    ELSIF EXISTS (
        SELECT FROM added
        WHERE study_id <> (SELECT coalesce(merged_into, id) FROM kb_study WHERE id = report_id)
    ) THEN
        RAISE 'kbcurate: an entry belongs to the study of its report. Use kbcurate study link or unlink.';
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER kb_entry_insert AFTER INSERT ON kb_entry REFERENCING NEW TABLE AS added
EXECUTE FUNCTION kb_check_new_entries();

-- For each statement, because setting up the tally costs more than a row of it.
CREATE FUNCTION kb_check_status() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT FROM changed
        WHERE status <> (SELECT status FROM kb_tally WHERE entry_id = changed.id)
    ) THEN
        RAISE 'kbcurate: an entry''s status follows from decisions. Use: INSERT INTO kb_decision (entry_id, verdict, curator) VALUES (17, ''accept'', ''your name'');';
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER kb_entry_status AFTER UPDATE ON kb_entry REFERENCING NEW TABLE AS changed
EXECUTE FUNCTION kb_check_status();

CREATE FUNCTION kb_check_entry() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    replaceable boolean :=
        (SELECT untouched AND origin = 'model' FROM kb_entry_state WHERE id = OLD.id);
BEGIN
    IF NEW.superseded_at IS DISTINCT FROM OLD.superseded_at AND NOT replaceable THEN
        RAISE 'kbcurate: an entry''s status follows from decisions. Use: INSERT INTO kb_decision (entry_id, verdict, curator) VALUES (17, ''accept'', ''your name'');';
    END IF;
    IF (NEW.id, NEW.review_id, NEW.kind, NEW.origin, NEW.fingerprint, NEW.created_at)
            <> (OLD.id, OLD.review_id, OLD.kind, OLD.origin, OLD.fingerprint, OLD.created_at)
        OR (NEW.score, NEW.author) IS DISTINCT FROM (OLD.score, OLD.author) AND NOT replaceable
        OR NEW.revision <> OLD.revision AND NEW.revision
            <> (SELECT coalesce(max(revision), 1) FROM kb_edit WHERE entry_id = OLD.id) THEN
        RAISE 'kbcurate: an entry keeps its review, origin and revision. Edit its values, or reject it and add another.';
    END IF;
    IF (NEW.study_id, NEW.report_id) <> (OLD.study_id, OLD.report_id) THEN
        PERFORM FROM kb_study
        WHERE id IN (OLD.report_id, NEW.report_id) AND coalesce(merged_into, id) <> NEW.study_id;
        IF FOUND THEN
            RAISE 'kbcurate: an entry belongs to the study of its report. Use kbcurate study link or unlink.';
        END IF;
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER kb_entry_update BEFORE UPDATE ON kb_entry
FOR EACH ROW WHEN (
    (NEW.id, NEW.review_id, NEW.study_id, NEW.report_id, NEW.kind, NEW.score, NEW.origin,
        NEW.author, NEW.revision, NEW.fingerprint, NEW.created_at, NEW.superseded_at)
    IS DISTINCT FROM (OLD.id, OLD.review_id, OLD.study_id, OLD.report_id, OLD.kind, OLD.score,
        OLD.origin, OLD.author, OLD.revision, OLD.fingerprint, OLD.created_at, OLD.superseded_at)
) EXECUTE FUNCTION kb_check_entry();

CREATE FUNCTION kb_explain_pending() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'kbcurate: kb_pending is for reading. Correct values in kb_risk_object, kb_field_value or kb_accuracy. To decide, use: INSERT INTO kb_decision (entry_id, verdict, curator) VALUES (17, ''accept'', ''your name'');';
END $$;
CREATE TRIGGER kb_pending_update INSTEAD OF UPDATE ON kb_pending
FOR EACH ROW EXECUTE FUNCTION kb_explain_pending();

-- Values and evidence -----------------------------------------------------------------------------

CREATE FUNCTION kb_check_new_values() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT FROM added WHERE edited_by IS NOT NULL
            OR TG_ARGV[0] <> (SELECT kind FROM kb_entry WHERE id = entry_id)
    ) THEN
        RAISE 'kbcurate: values belong to a stored entry of their kind. Use kbcurate add.';
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER kb_risk_object_insert AFTER INSERT ON kb_risk_object REFERENCING NEW TABLE AS added
EXECUTE FUNCTION kb_check_new_values('risk');
CREATE TRIGGER kb_field_value_insert AFTER INSERT ON kb_field_value REFERENCING NEW TABLE AS added
EXECUTE FUNCTION kb_check_new_values('field');
CREATE TRIGGER kb_accuracy_insert AFTER INSERT ON kb_accuracy REFERENCING NEW TABLE AS added
EXECUTE FUNCTION kb_check_new_values('accuracy');

CREATE FUNCTION kb_record_edit() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    editor text := nullif(trim(NEW.edited_by), '');
    was jsonb := to_jsonb(OLD) - 'entry_id' - 'edited_by';
    becomes jsonb := to_jsonb(NEW) - 'entry_id' - 'edited_by';
    entry kb_entry;
BEGIN
    NEW.edited_by := NULL;
    IF NEW.entry_id <> OLD.entry_id THEN
        RAISE 'kbcurate: entries, their values and their evidence are never deleted or replaced. Edit the entry, or reject it.';
    ELSIF was = becomes THEN
        RETURN NEW;
    END IF;
    SELECT * INTO entry FROM kb_entry WHERE id = OLD.entry_id FOR NO KEY UPDATE;
    IF entry.status IN ('accepted', 'rejected') THEN
        RAISE 'kbcurate: the values of a signed entry cannot change. Reopen it first: kbcurate reopen ID, or INSERT INTO kb_decision (entry_id, verdict, curator) VALUES (17, ''reopen'', ''your name'');';
    ELSIF entry.status = 'superseded' THEN
        RAISE 'kbcurate: the entry was superseded. See the current ones in kb_pending.';
    END IF;
    INSERT INTO kb_edit (entry_id, revision, editor, old_values, new_values)
    VALUES (entry.id, entry.revision + 1, editor, was, becomes);
    UPDATE kb_entry SET revision = revision + 1, status = 'pending' WHERE id = entry.id;
    RETURN NEW;
END $$;
CREATE TRIGGER kb_risk_object_update BEFORE UPDATE ON kb_risk_object
FOR EACH ROW EXECUTE FUNCTION kb_record_edit();
CREATE TRIGGER kb_field_value_update BEFORE UPDATE ON kb_field_value
FOR EACH ROW EXECUTE FUNCTION kb_record_edit();
CREATE TRIGGER kb_accuracy_update BEFORE UPDATE ON kb_accuracy
FOR EACH ROW EXECUTE FUNCTION kb_record_edit();

CREATE FUNCTION kb_check_evidence() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' OR NOT (SELECT untouched FROM kb_entry_state WHERE id = NEW.entry_id) THEN
        RAISE 'kbcurate: evidence cannot change, nor be added after an edit or a decision. Add a new entry instead.';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER kb_evidence_write BEFORE INSERT OR UPDATE ON kb_evidence
FOR EACH ROW EXECUTE FUNCTION kb_check_evidence();

-- Decisions ---------------------------------------------------------------------------------------

-- The id is drawn under the entry's lock, so that ids give the order of decisions.
ALTER TABLE kb_decision ALTER id DROP DEFAULT;

CREATE FUNCTION kb_check_decision() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    needed integer;
    entry kb_entry_state;
BEGIN
    -- Without the lock, two simultaneous approvals would each miss the other.
    SELECT r.approvals INTO needed FROM kb_entry e JOIN kb_review r ON r.id = e.review_id
    WHERE e.id = NEW.entry_id FOR NO KEY UPDATE OF e FOR SHARE OF r;
    SELECT * INTO entry FROM kb_entry_state WHERE id = NEW.entry_id;
    IF NEW.id IS NOT NULL OR NEW.curator_key IS NOT NULL THEN
        RAISE 'kbcurate: decisions and history are never changed or deleted. Add a new decision instead.';
    ELSIF coalesce(NEW.verdict, '') NOT IN ('accept', 'reject', 'reopen', 'withdraw') THEN
        RAISE 'kbcurate: there is no such verdict. Write ''accept'', ''reject'', ''reopen'' or ''withdraw'', in lower case.';
    ELSIF entry.has_values IS NOT TRUE THEN
        RAISE 'kbcurate: there is no such entry. Take an id from kb_pending.';
    ELSIF entry.status = 'superseded' THEN
        RAISE 'kbcurate: the entry was superseded. See the current ones in kb_pending.';
    ELSIF NEW.revision <> entry.revision THEN
        RAISE 'kbcurate: the entry was edited after it was shown. Look at it again, then decide.';
    END IF;

    IF NEW.curator = 'import' THEN
        IF NOT (entry.as_imported AND NEW.verdict IN ('accept', 'withdraw')) THEN
            RAISE 'kbcurate: an import decides only on entries that it brought and that no person has touched. Decide under your own name.';
        ELSIF needed > 1
            AND NOT has_column_privilege(session_user, 'kb_review', 'approvals', 'UPDATE') THEN
            RAISE 'kbcurate: an import skips the second approval that this review needs. Ask the database''s owner to run it.';
        END IF;
        NEW.curator_key := 'import';
        NEW.own_work := false;
    ELSE
        SELECT key, coalesce(key = translate(entry.writer, letters, folded), false)
            AND entry.status <> 'accepted'
        INTO NEW.curator_key, NEW.own_work
        FROM kb_name_folding, translate(NEW.curator, letters, folded) AS key;
        IF coalesce(NEW.curator_key, '') IN ('', 'import') THEN
            RAISE 'kbcurate: a decision needs the name of its curator, and ''import'' is kept for imports.';
        END IF;
    END IF;
    NEW.id := nextval('kb_decision_id_seq');
    NEW.revision := entry.revision;
    NEW.decided_at := clock_timestamp();
    NEW.database_user := session_user;
    RETURN NEW;
END $$;
CREATE TRIGGER kb_decision_insert BEFORE INSERT ON kb_decision
FOR EACH ROW EXECUTE FUNCTION kb_check_decision();

-- Writes even an unchanged status, so that a REPEATABLE READ transaction, which cannot see this
-- decision, fails instead of miscounting.
CREATE FUNCTION kb_set_status() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE kb_entry SET status = (SELECT status FROM kb_tally WHERE entry_id = kb_entry.id)
    WHERE id = ANY (ARRAY(SELECT entry_id FROM added));
    RETURN NULL;
END $$;
CREATE TRIGGER kb_decision_sets_status AFTER INSERT ON kb_decision REFERENCING NEW TABLE AS added
EXECUTE FUNCTION kb_set_status();

-- Studies and reviews, which foreign keys keep from deletion --------------------------------------

CREATE FUNCTION kb_log_study() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO kb_change (subject, subject_id, attribute, old_value, new_value)
    SELECT 'study', NEW.id, key, was.value, becomes.value
    FROM jsonb_each_text(to_jsonb(OLD)) was JOIN jsonb_each_text(to_jsonb(NEW)) becomes USING (key)
    WHERE key IN ('pmid', 'doi', 'pmcid', 'label', 'title', 'merged_into')
        AND was.value IS DISTINCT FROM becomes.value
        AND (was.value IS NOT NULL OR key IN ('pmid', 'merged_into'));
    RETURN NULL;
END $$;
CREATE TRIGGER kb_study_logs_change AFTER UPDATE ON kb_study
FOR EACH ROW EXECUTE FUNCTION kb_log_study();

-- Entries follow the rule in force, so lowering it for a moment leaves nothing accepted.
CREATE FUNCTION kb_recount_review() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE 'kbcurate: an older snapshot could miss decisions. Change approvals under READ COMMITTED.';
    END IF;
    INSERT INTO kb_change (subject, subject_id, attribute, old_value, new_value)
    VALUES ('review', NEW.id, 'approvals', OLD.approvals, NEW.approvals);
    UPDATE kb_entry SET status = (SELECT status FROM kb_tally WHERE entry_id = kb_entry.id)
    WHERE review_id = NEW.id AND id IN (SELECT entry_id FROM kb_decision WHERE curator <> 'import');
    RETURN NULL;
END $$;
CREATE TRIGGER kb_review_recounts AFTER UPDATE ON kb_review
FOR EACH ROW WHEN (NEW.approvals <> OLD.approvals) EXECUTE FUNCTION kb_recount_review();

-- Privileges and settings -------------------------------------------------------------------------

-- The functions run as their owner, so that a curator needs no right to write a status or history.
-- Therefore they ignore the caller's search path and temporary tables, and nobody else may attach
-- them to a table. Their plans are cached, so one made for an empty table must not be a scan.
DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY[
        'kb_check_history', 'kb_check_new_entries', 'kb_check_entry', 'kb_check_new_values',
        'kb_record_edit', 'kb_check_evidence', 'kb_check_decision', 'kb_set_status', 'kb_log_study',
        'kb_recount_review', 'kb_check_status'
    ] LOOP
        EXECUTE format(
            'ALTER FUNCTION %I() SECURITY DEFINER SET search_path = %I, pg_temp '
            'SET enable_seqscan = off SET jit = off SET extra_float_digits = 1',
            name, current_schema()
        );
        EXECUTE format('REVOKE EXECUTE ON FUNCTION %I() FROM PUBLIC', name);
    END LOOP;
END $$;
