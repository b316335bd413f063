model: letters
samples: 5
sample:
  bp_rate: {from: 0.1, to: 3, scale: log}
  hidden_units: [4, 8, 16]
vary:
  shift: [1, 2]
