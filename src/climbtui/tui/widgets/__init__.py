"""What every screen is drawn with. Nothing here knows of climbs."""
