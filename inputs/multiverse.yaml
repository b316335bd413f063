# Table 1's cells under 128 settings of what the paper leaves unstated: 6,144 networks, each read
# out in 16 ways.
model: letters
runs: 4
detail_runs: 0
vary:
  architecture: [hybrid, rbm, rbm_bp, bp]
  frequency: [none, raw, log]
  fonts: [DejaVu Sans, DejaVu Serif]
  case: [upper, lower]
  image_size: [20, 32]
  hidden_units: [32, 96]
  rbm_rate: [0.03, 0.1]
  bp_rate: [0.3, 1]
  presentations: [50000, 200000]
  deadline: [100, none]
  output_bias: [no, yes]
  test_sampling: [no, yes]
  test_images: [100, 1]
