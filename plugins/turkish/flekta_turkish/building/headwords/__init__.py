"""Deciding which derived words are lemmas."""
