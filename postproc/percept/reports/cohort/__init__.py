"""The report on the cohort model."""
