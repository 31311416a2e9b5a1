"""The schema, the connection, and storing and loading."""
