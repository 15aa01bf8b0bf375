"""Scripts that choose flekta's settings. They read training files only."""
