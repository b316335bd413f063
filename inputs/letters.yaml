# The design of Klein, Frank, Madec & Grainger: 4 x 3 x 3 cells of 50 networks.
model: letters
runs: 50
vary:
  architecture: [hybrid, rbm, rbm_bp, bp]
  hidden_layers: [1, 2, 3]
  frequency: [none, raw, log]
