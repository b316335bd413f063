# The paper's corpus, for those who hold a licence:
#   percept run inputs/timit.yaml --set lexicon=/path/to/TIMIT -o timit.nc
# The run prints its counts. The paper has 7,368 words and 65,529 phones, about 37% of TRAIN;
# `timit_recordings: one` is our guess at how.
model: cohort
lexicon: TIMIT
lexicon_format: timit
timit_split: train
