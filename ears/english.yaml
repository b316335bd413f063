# The study that trains the English ear. ears/rebuild makes its table of recordings, runs it, and cuts
# the ear from the saved model. The field is as small as can be, since it is thrown away.
model: cohort
lexicon: cmudict
recordings: recordings.csv
ear_units: 320
ear_epochs: 70
ear_adversity: 0.6
lexicon_size: 50
field_size: 16
