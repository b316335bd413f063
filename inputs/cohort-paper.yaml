# The paper's own procedure. Set word_accuracy and boundary_detection_literal beside its 99.1% and
# 82.5%. For its very corpus, add:
#   --set lexicon=/path/to/TIMIT --set lexicon_size=all --set word_ranking=none
model: cohort
lexicon: cmudict
word_ranking: scowl
lexicon_size: 7368
decoder: perceptron
threshold: 0
