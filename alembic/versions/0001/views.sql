CREATE VIEW kb_risks AS
SELECT e.id, s.pmid, r.gene, r.variant, r.cancer, r.measure, r.estimate, r.ci_lower, r.ci_upper
FROM kb_entry e JOIN kb_study s ON s.id = e.study_id JOIN kb_risk_object r ON r.entry_id = e.id
WHERE e.status = 'accepted';
