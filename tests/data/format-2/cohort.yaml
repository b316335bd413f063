model: cohort
lexicon: words.txt
field_size: 8
