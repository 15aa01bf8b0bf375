"""The built-in analyser and disambiguator, as they run. `building` makes their model."""
