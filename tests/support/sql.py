def query(kb, sql, **parameters):
    with kb.database.read() as transaction:
        return [tuple(row) for row in transaction.rows(sql, **parameters)]
