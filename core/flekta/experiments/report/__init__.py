"""Results as tables and charts, and the formats that those are written in."""
