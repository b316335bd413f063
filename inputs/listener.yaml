# The graded listener on as many words as Valenti, Oosterveld & Scheutz took from TIMIT, with phones
# misheard, dropped and added. For effects of frequency, set word_ranking to a table of word frequencies.
model: cohort
lexicon: cmudict
word_ranking: scowl
lexicon_size: 7368
decoder: softmax
phone_features: arpabet
confusion_rate: 0.11
deletion_rate: 0.06
insertion_rate: 0.04
