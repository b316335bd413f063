/* The letter model, and those of its parts that have a file of their own. */
#pragma once

#include "letters/options.h"

extern const Model LETTERS_MODEL;
extern const Key LETTERS_KEYS[], FREQUENCY_KEYS[], LETTERS_TEST_KEYS[];
extern const Output LETTERS_OUTPUTS[];
extern const Items LETTERS_ITEMS;

/* cost.c */
Estimate letters_estimate(const Parameters *parameters, const Assets *assets);
double letters_short_length(const Parameters *parameters, const Assets *assets);
/* Fails if a run's rows for so many trials would be past the limit. */
Status trial_storage_check(const Parameters *parameters, TestKind kind, double trials);

/* inspection.c */
void letters_describe(const Parameters *parameters, const void *network, const Receiver *receiver);
Status letters_draw(const Parameters *parameters, Assets *assets, const PerceptDrawing *drawing,
                    const Receiver *receiver);
Status activations_check_size(const Network *network, int trials);
/* To the run's receiver, from a record that has them all. */
void activations_give_layers(const Run *run, const Network *network, const Bundle *record);

/* model_file.c */
Status letters_save(const Run *run, const void *trained);
Status letters_load(const Run *run, Dataset *file, void **network);

/* user_trials.c */
Status letters_read_trials(const Parameters *parameters, Assets *assets, void *loaded,
                           const Trials *trials, Bundle *stimuli);
Status letters_present(const Run *run, void *network, const Bundle *stimuli, Bundle *record);
Status letters_answer(const Run *run, void *network, const Request *request);
