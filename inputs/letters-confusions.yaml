# A fit to four human confusion matrices: small, varied capitals, learnt and tested in pixel noise
# at about the accuracy of people. Compare it with `percept correlate --human-matrix`.
model: letters
runs: 30
detail_runs: 30
hidden_units: 96
presentations: 60000
bp_rate: 0.1
fonts: [DejaVu Sans, DejaVu Sans Mono]
letter_size: 0.6
size_variation: 0.12
rotation: 3
pixel_noise: 0.135
vary:
  architecture: [rbm_bp, bp]
  test_pixel_noise: [0.15, 0.17]
