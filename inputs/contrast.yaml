# A psychometric curve. Contrast is a test key, so each network is trained once for all its levels.
model: letters
runs: 8
vary:
  architecture: [rbm_bp, bp]
  test_contrast: [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1]
