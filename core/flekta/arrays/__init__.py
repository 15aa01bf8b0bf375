"""The data structures that hold many values without a Python object for each."""
