"""From analysed documents to labels: count views, select and weigh terms, learn, calibrate."""
