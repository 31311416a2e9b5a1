"""The page in the browser. It reads and writes through the API alone."""
