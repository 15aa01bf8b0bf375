"""Feature matrices and chunk lists for other tools."""
