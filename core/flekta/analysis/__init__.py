"""Plugin discovery, the pipeline, the trainable analyser and the chunker."""
