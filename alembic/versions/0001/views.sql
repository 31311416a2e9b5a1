-- For curators ------------------------------------------------------------------------------------

CREATE VIEW kb_pending AS
SELECT e.id, s.pmid, e.kind, e.score,
    CASE e.kind
        WHEN 'field' THEN f.field || coalesce(' (code ' || f.code || ')', '') || ': ' || f.value
        WHEN 'risk' THEN trim(
            coalesce(r.gene, '') || coalesce(' ' || r.variant, '') || coalesce(', ' || r.cancer, '')
            || ':' || coalesce(' ' || r.measure, '') || coalesce(' ' || r.estimate, '')
            || CASE WHEN r.measure = 'CR' AND r.estimate IS NOT NULL THEN '%' ELSE '' END
            || CASE WHEN coalesce(r.ci_lower, r.ci_upper) IS NULL THEN '' ELSE
                ' (' || coalesce('' || r.ci_lower, '?') || '-' || coalesce('' || r.ci_upper, '?')
                || ')' END
            || coalesce(', age ' || r.age, '') || coalesce(', ' || r.subgroup, '')
            || coalesce(', ' || r.sex, '') || coalesce(', ' || r.race, '')
            || coalesce(', ' || r.carriers || ' carriers', ''), ', ')
        ELSE trim(
            coalesce(a.test, '') || coalesce(', ' || a.threshold, '')
            || coalesce(', sensitivity ' || a.sensitivity || '%', '')
            || coalesce(', specificity ' || a.specificity || '%', '')
            || coalesce(', TP ' || a.tp, '') || coalesce(', FP ' || a.fp, '')
            || coalesce(', FN ' || a.fn, '') || coalesce(', TN ' || a.tn, ''), ', ')
    END AS summary,
    (SELECT q.text FROM kb_evidence q WHERE q.entry_id = e.id ORDER BY q.position LIMIT 1)
        AS evidence,
    e.status, e.revision, v.name AS review, e.study_id, e.origin, r.gene, f.field
FROM kb_entry e
JOIN kb_study s ON s.id = e.study_id
JOIN kb_review v ON v.id = e.review_id
LEFT JOIN kb_risk_object r ON r.entry_id = e.id
LEFT JOIN kb_field_value f ON f.entry_id = e.id
LEFT JOIN kb_accuracy a ON a.entry_id = e.id
WHERE e.status IN ('pending', 'conflict');

CREATE VIEW kb_accepted AS
SELECT e.id, v.name AS review, e.study_id, s.pmid, coalesce(m.label, s.label) AS study, e.origin,
    report.pmid AS report_pmid
FROM kb_entry e
JOIN kb_study s ON s.id = e.study_id
JOIN kb_study report ON report.id = e.report_id
JOIN kb_review v ON v.id = e.review_id
LEFT JOIN kb_review_study m ON m.review_id = e.review_id AND m.study_id = e.study_id
WHERE e.status = 'accepted';

CREATE VIEW kb_risks AS
SELECT e.id, e.pmid, r.gene, r.variant, r.cancer, r.measure, r.estimate, r.ci_lower, r.ci_upper,
    r.age, r.subgroup, r.sex, r.race, r.carriers,
    e.review, e.study, e.study_id, e.origin, e.report_pmid
FROM kb_accepted e JOIN kb_risk_object r ON r.entry_id = e.id;

CREATE VIEW kb_forms AS
SELECT e.id, e.pmid, f.field, f.value, f.code,
    e.review, e.study, e.study_id, e.origin, e.report_pmid
FROM kb_accepted e JOIN kb_field_value f ON f.entry_id = e.id;

CREATE VIEW kb_accuracies AS
SELECT e.id, e.pmid, a.test, a.threshold, a.sensitivity, a.specificity, a.tp, a.fp, a.fn, a.tn,
    e.review, e.study, e.study_id, e.origin, e.report_pmid
FROM kb_accepted e JOIN kb_accuracy a ON a.entry_id = e.id;

-- The verdicts that count: each curator's latest, on the current revision, since the last reopen.
-- Here and in kb_tally, "+ 0" keeps PostgreSQL to the index on entry_id. With stale statistics it
-- would walk the primary key for each entry, and bulk sign-off would take quadratic time.
CREATE VIEW kb_verdicts AS
SELECT d.* FROM kb_decision d JOIN kb_entry e ON e.id = d.entry_id AND e.revision = d.revision
WHERE d.verdict IN ('accept', 'reject') AND NOT EXISTS (
    SELECT 1 FROM kb_decision later
    WHERE later.entry_id = d.entry_id AND later.id + 0 > d.id
        AND (later.verdict = 'reopen' OR later.curator_key = d.curator_key)
);

-- For the triggers of both engines ----------------------------------------------------------------

-- The status that an entry's decisions give it. The triggers allow no other.
CREATE VIEW kb_tally AS
SELECT e.id AS entry_id, coalesce(
    CASE WHEN e.superseded_at IS NOT NULL THEN 'superseded' END,
    -- An import decides only until a person does, so its word holds where it is the last.
    (
        SELECT CASE
            WHEN d.curator = 'import' AND d.verdict = 'accept' THEN 'accepted'
            WHEN d.curator = 'import' AND d.verdict = 'withdraw' THEN 'superseded'
        END
        FROM kb_decision d WHERE d.entry_id = e.id ORDER BY d.id + 0 DESC LIMIT 1
    ),
    (
        SELECT CASE
            WHEN approvals >= needed AND approvals > rejections THEN 'accepted'
            WHEN rejections >= needed AND rejections > accepts THEN 'rejected'
            WHEN rejections > 0 AND accepts + imports > 0 THEN 'conflict'
            WHEN imports > 0 THEN 'accepted'
            ELSE 'pending'
        END
        FROM (
            SELECT r.approvals AS needed,
                count(*) FILTER (WHERE v.curator = 'import') AS imports,
                count(*) FILTER (WHERE v.verdict = 'reject') AS rejections,
                count(*) FILTER (WHERE v.verdict = 'accept' AND v.curator <> 'import') AS accepts,
                -- Approving one's own work counts once another curator's approval follows it.
                count(*) FILTER (WHERE v.verdict = 'accept' AND v.curator <> 'import' AND (
                    r.approvals = 1 OR NOT v.own_work OR EXISTS (
                        SELECT 1 FROM kb_verdicts other
                        WHERE other.entry_id = e.id AND other.verdict = 'accept'
                            AND other.id + 0 > v.id
                    )
                )) AS approvals
            FROM kb_verdicts v WHERE v.entry_id = e.id
        ) votes
    )
) AS status
FROM kb_entry e JOIN kb_review r ON r.id = e.review_id;

CREATE VIEW kb_entry_state AS
SELECT e.id, e.review_id, e.kind, e.status, e.revision, e.origin,
    e.status = 'pending' AND e.revision = 1
        AND NOT EXISTS (SELECT 1 FROM kb_decision d WHERE d.entry_id = e.id) AS untouched,
    e.origin = 'import' AND e.revision = 1 AND NOT EXISTS (
        SELECT 1 FROM kb_decision d WHERE d.entry_id = e.id AND d.curator <> 'import'
    ) AS as_imported,
    CASE e.kind
        WHEN 'risk' THEN EXISTS (SELECT 1 FROM kb_risk_object v WHERE v.entry_id = e.id)
        WHEN 'field' THEN EXISTS (SELECT 1 FROM kb_field_value v WHERE v.entry_id = e.id)
        ELSE EXISTS (SELECT 1 FROM kb_accuracy v WHERE v.entry_id = e.id)
    END AS has_values,
    -- The person whose values these are.
    CASE
        WHEN e.revision > 1 THEN
            (SELECT x.editor FROM kb_edit x WHERE x.entry_id = e.id AND x.revision = e.revision)
        WHEN e.origin = 'person' THEN e.author
    END AS writer
FROM kb_entry e;

-- The engines' own lower() differ: SQLite's knows only A to Z, and PostgreSQL's follows the locale.
CREATE VIEW kb_letter_folding AS
SELECT 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
    || 'ÀÁÂÃÄÅÇÈÉÊËÌÍÎÏÑÒÓÔÕÖÙÚÛÜÝàáâãäåçèéêëìíîïñòóôõöùúûüýÿĀāĂăĄąĆ'
    || 'ćĈĉĊċČčĎďĒēĔĕĖėĘęĚěĜĝĞğĠġĢģĤĥĨĩĪīĬĭĮįİĴĵĶķĹĺĻļĽľŃńŅņŇňŌōŎŏŐő'
    || 'ŔŕŖŗŘřŚśŜŝŞşŠšŢţŤťŨũŪūŬŭŮůŰűŲųŴŵŶŷŸŹźŻżŽžØøŁłĐđıÆÞÐŒ'
    || 'ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩς'
    || 'ЀЁЂЃЄЅІЇЈЉЊЋЌЍЎЏАБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ' AS letters,
    'abcdefghijklmnopqrstuvwxyz'
    || 'aaaaaaceeeeiiiinooooouuuuyaaaaaaceeeeiiiinooooouuuuyyaaaaaac'
    || 'cccccccddeeeeeeeeeegggggggghhiiiiiiiiijjkkllllllnnnnnnoooooo'
    || 'rrrrrrssssssssttttuuuuuuuuuuuuwwyyyzzzzzzoollddiæþðœ'
    || 'αβγδεζηθικλμνξοπρστυφχψωσ'
    || 'ѐёђѓєѕіїјљњћќѝўџабвгдежзийклмнопрстуфхцчшщъыьэюя' AS folded;
