"""Users' tables to entries, and back."""
