# The standard experiments on spoken words; see docs/battery.md. For the effects:
#   percept summary battery.nc --contrasts inputs/battery-effects.csv
# The counts are synthetic. To damage the field, add --vary lesion=0,0.1,1
model: cohort
runs: 10
lexicon: cmudict
word_ranking: battery-counts.csv
lexicon_size: 2846
decoder: softmax
phone_features: arpabet
trials: battery-trials.csv
trial_roles: [probe]
