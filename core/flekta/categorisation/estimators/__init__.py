"""The same code as the commands, behind scikit-learn's interface."""
