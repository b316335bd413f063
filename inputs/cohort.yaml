# As many words as Valenti, Oosterveld & Scheutz took from TIMIT, which is licensed: here they are
# the most familiar pronunciations of CMUdict.
model: cohort
lexicon: cmudict
word_ranking: scowl
lexicon_size: 7368
