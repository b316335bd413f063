# The graded listener with the shipped ear, on 1,000 common words. Save it with --save-model, and then
# `percept decode MODEL.nc --audio FILE` follows a recording. The words of any `trials` are learnt too.
model: cohort
lexicon: cmudict
word_ranking: scowl
lexicon_size: 1000
extra_words: [beaker, beetle, speaker]
ear: english
