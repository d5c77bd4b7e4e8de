INSERT INTO entries (account, amount, reference) VALUES
    ('ada', 500, 'payment:p-1'),
    ('bo', 40, 'payment:p-2'),
    ('ada', -80, 'transfer:ada:posters'),
    ('bo', 80, 'transfer:ada:posters');
