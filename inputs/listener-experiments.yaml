# The displays of Allopenna, Magnuson & Tanenhaus (1998), and two continua. SCOWL has no frequencies,
# so for their effects set word_ranking to a table of them, such as SUBTLEX-US.
model: cohort
runs: 10
lexicon: cmudict
word_ranking: scowl
lexicon_size: 2000
decoder: softmax
phone_features: arpabet
trials: listener-trials.csv
trial_roles: [cohort, rhyme, unrelated]
vary:
  frequency_weight: [0, 1]
