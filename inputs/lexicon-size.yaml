# How many words a field can hold, on a grid for two cores.
model: cohort
word_ranking: scowl
word_results: no
vary:
  lexicon_size: [250, 1000, 4000, 16000, 32000]
  field_size: [8, 12, 16, 24, 32, 48]
  seed: [1, 2]
