model: cohort
lexicon: words.txt
field_size: 8
decoder: softmax
training_tokens: 200
test_tokens: 20
trials: trials.csv
trial_roles: [cohort]
settings: {confusion_rate: [0.1, 0.2], softmax_rate: [4, 2]}
vary:
  response_criterion: [0.6, 0.9]
