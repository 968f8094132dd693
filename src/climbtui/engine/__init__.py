"""Starts, measures, concludes and resumes climbs. Knows no display."""
