"""Compiling roots and endings into one automaton."""
