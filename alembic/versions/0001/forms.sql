INSERT INTO kb_form (name, results) VALUES ('dta', 'accuracy'), ('penetrance', 'risk');

INSERT INTO kb_field (form, name, position, passage, description) VALUES
    ('dta', 'index_test', 1, false, 'The test whose accuracy is studied'),
    ('dta', 'target_condition', 2, false, 'The condition that the test is to detect'),
    ('dta', 'reference_standard', 3, false, 'How the true diagnosis was established'),
    ('penetrance', 'ascertainment', 1, true, 'How the study population was recruited');

INSERT INTO kb_review (name, form) VALUES ('dta', 'dta'), ('penetrance', 'penetrance');
