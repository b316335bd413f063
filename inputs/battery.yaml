# The classic effects on spoken words; see docs/word-findings.md. To measure them:
#   percept summary battery.nc --contrasts inputs/battery-effects.csv
# To damage the field, add --vary lesion=0,0.1,1
#
# The items follow the classic designs, but are not those of any published experiment. The counts are
# synthetic: every word has 10, except in the experiment on frequency.
#   frequency      16 words with a count of 100 and 16 with a count of 1, matched in length, uniqueness
#                  point and number of neighbours
#   density        16 words of three phones with 14 to 19 neighbours, and 16 with at most 2
#   cohort, rhyme, embedded   12 probes each, during a related word and during another pair's word
#   continuum      8 pairs such as bear and pear, in seven steps
#   ganong         10 pairs of such continua, as from gift to kift and from giss to kiss
#   restoration    8 pairs in which noise replaces an S or an SH
#   mismatch       12 words whose vowel is blended with 0.3 of their own last phone, of another
#                  word's, or of a nonword's
#   anadrome       11 probes, whose controls differ from them in as many features
#   transposition  16 long words, with two consonants swapped, or replaced by equally different ones
#   changed        20 long words that lose a phone, gain one, or begin with a near or a far consonant
model: cohort
runs: 10
lexicon: cmudict
word_ranking: battery-counts.csv
lexicon_size: 2846
decoder: softmax
phone_features: arpabet
trials: battery-trials.csv
trial_roles: [probe]
