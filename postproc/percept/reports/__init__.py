"""Draws percept's results. Every statistic comes from the percept program."""
