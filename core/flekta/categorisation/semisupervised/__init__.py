"""Learning from the labels' descriptions and from texts that nobody has labelled."""
