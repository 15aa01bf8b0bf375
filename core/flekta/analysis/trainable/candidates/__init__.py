"""From a form to its readings, by one compiled loop per stage.

`spellings`, then `lemmas` and `lexemes`, then `ranker` and `readings`, then `output`.
"""
