# Robustness to Gaussian noise on the field's input, with and without noise in training.
model: cohort
word_ranking: scowl
lexicon_size: 2000
word_results: no
vary:
  train_noise: [0, 0.05]
  test_noise: [0, 0.01, 0.05, 0.1, 0.2]
