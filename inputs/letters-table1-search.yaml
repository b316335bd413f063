# The second stage of the search behind letters-table1.yaml: 40 trainings, each read out in 12 ways.
model: letters
runs: 6
seed: 2
detail_runs: 0
samples: 40
sample:
  presentations: {from: 80000, to: 300000, scale: log}
  hidden_units: [48, 64, 96]
  rbm_rate: {from: 0.03, to: 0.3, scale: log}
  bp_rate: {from: 0.6, to: 2.5, scale: log}
  delta_rate: {from: 2, to: 16, scale: log}
  fonts: [DejaVu Sans Mono Bold, DejaVu Sans Mono, DejaVu Sans Bold]
  size_variation: [0.03, 0.1]
  rotation: [2, 5]
  log_unit: {from: 80, to: 700, scale: log}
  pixel_noise: {from: 0.01, to: 0.1}
vary:
  architecture: [hybrid, rbm, rbm_bp, bp]
  frequency: [none, raw, log]
  deadline: [150, 400, 1500]
  test_images: [10, 40]
  test_sampling: [no, yes]
