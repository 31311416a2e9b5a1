"""Article and model to scored findings."""
