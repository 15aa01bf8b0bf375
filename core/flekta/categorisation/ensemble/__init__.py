"""The default model: several linear learners, blended into one."""
