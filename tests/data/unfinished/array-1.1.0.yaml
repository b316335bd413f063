model: letters
runs: 4
held_out: variants
lesion: 0.5
alphabet: ILO
images: images
image_size: 8
hidden_units: 4
presentations: 300
test_images: 2
vary:
  architecture: [bp, rbm, hybrid]
