"""What a pack knows about words out of context."""
