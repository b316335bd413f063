# Up to all of CMUdict and the largest field. `percept plan --ranks N` gives the request to make.
model: cohort
word_ranking: scowl
word_results: no
vary:
  lexicon_size: [1000, 4000, 16000, 64000, all]
  field_size: [16, 24, 32, 64, 128]
  seed: [1, 2, 3]
