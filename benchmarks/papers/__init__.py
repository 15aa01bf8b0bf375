"""The two papers' studies, beside what the papers found."""
