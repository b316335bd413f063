model: letters
runs: 2
alphabet: ILO
images: images
image_size: 8
hidden_units: 4
presentations: 2000000
held_out: variants
