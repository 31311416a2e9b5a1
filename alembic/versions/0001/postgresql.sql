CREATE FUNCTION kb_set_status() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE kb_entry SET status = CASE NEW.verdict
        WHEN 'accept' THEN 'accepted' WHEN 'reject' THEN 'rejected' ELSE 'pending' END
    WHERE id = NEW.entry_id;
    RETURN NULL;
END $$;
CREATE TRIGGER kb_decision_sets_status AFTER INSERT ON kb_decision
FOR EACH ROW EXECUTE FUNCTION kb_set_status();
