"""Writing the user's table back, with results added."""
