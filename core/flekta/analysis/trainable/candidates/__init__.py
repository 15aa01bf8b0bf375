"""From a form to its readings, by one compiled loop per stage.

1. `spellings` gives the words that a form may stand for, with `letters` and `accents`.
2. `lexemes` gives their lemmas and classes, with `proposals`, `lemmas` and `paradigms`, as rows of
   `clues`.
3. `readings` keeps the lexemes that the `ranker` finds likely, and gives them tags.
4. `output` spells out the readings that context may choose.
"""
