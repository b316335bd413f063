"""The report on letter networks."""
