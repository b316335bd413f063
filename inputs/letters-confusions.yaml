# A fit to four human confusion matrices: small, varied capitals that lose some ink at test, at about
# the accuracy of people. Compare it with `percept correlate --human-matrix`.
model: letters
runs: 30
detail_runs: 30
architecture: rbm_bp
hidden_units: 48
presentations: 78000
bp_rate: 0.37
fonts: [DejaVu Sans, DejaVu Sans Mono]
letter_size: 0.636
size_variation: 0.156
rotation: 3.5
pixel_noise: 0.072
test_contrast: 0.72
test_blur: 0.6
test_pixel_noise: 0.04
