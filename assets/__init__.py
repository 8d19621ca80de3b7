"""Icons, fonts, sample data and lessons."""
