/* The delta rule and back-propagation.

       e_k  = y*_k - y_k                      (5)  at the output, where y* is 1 for the right letter
       dw_ik = alpha e_k x_i                  (6)
       e_j  = y_j (1 - y_j) sum_k e_k w_jk    (7)  at a hidden unit

   A batch makes the mean of its images' changes. */
#pragma once

#include "letters/networks/network.h"

/* Learns from up to a stretch of images, batch by batch. It changes the layers from `lowest` up;
   with the output layer alone, this is the delta rule. */
void backprop_learn(Network *network, BitRows images, const int *letters, int count, float alpha,
                    int lowest);
