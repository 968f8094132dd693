"""Proposes changes and climbs each, round after round."""
