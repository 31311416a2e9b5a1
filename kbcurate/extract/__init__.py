"""Finding risks, accuracy results and field values in an article."""
