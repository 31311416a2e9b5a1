"""Each route parses a request, calls the API, and shows the result."""
