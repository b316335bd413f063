# The cells of the paper's Table 1, with fewer runs and everything that the report can draw.
model: letters
runs: 10
curve_points: 10
detail_runs: 4
store_features: yes
vary:
  architecture: [hybrid, rbm, rbm_bp, bp]
  frequency: [none, raw, log]
