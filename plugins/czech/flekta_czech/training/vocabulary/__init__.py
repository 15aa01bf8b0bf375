"""Today's words with their paradigms and counts, from a dictionary and word frequencies."""
