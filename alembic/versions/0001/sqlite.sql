CREATE TRIGGER kb_decision_sets_status AFTER INSERT ON kb_decision
BEGIN
    UPDATE kb_entry SET status = CASE NEW.verdict
        WHEN 'accept' THEN 'accepted' WHEN 'reject' THEN 'rejected' ELSE 'pending' END
    WHERE id = NEW.entry_id;
END;
