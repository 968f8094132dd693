"""Run records: their events, and the facts and protections that they give."""
