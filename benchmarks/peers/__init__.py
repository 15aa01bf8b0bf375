"""What users would run instead of flekta."""
