# The second stage of the search behind letters-confusions.yaml: 36 trainings, each tested in 8 ways.
model: letters
runs: 12
detail_runs: 12
seed: 12
architecture: rbm_bp
fonts: [DejaVu Sans, DejaVu Sans Mono]
test_images: 120
samples: 36
sample:
  hidden_units: [48, 64]
  presentations: {from: 70000, to: 160000, scale: log}
  bp_rate: {from: 0.1, to: 0.8, scale: log}
  letter_size: {from: 0.58, to: 0.73}
  size_variation: {from: 0.06, to: 0.17}
  rotation: {from: 1, to: 5}
  pixel_noise: {from: 0.05, to: 0.11}
vary:
  test_contrast: [0.6, 0.72]
  test_pixel_noise: [0.02, 0.04]
  test_blur: [0, 0.6]
