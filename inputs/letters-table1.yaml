# A fit: the setting of the paper's unstated choices that came nearest its nine internal correlations.
# percept correlate table1.nc --csv | python3 tests/bench/table1.py gives the distance.
model: letters
runs: 50
fonts: DejaVu Sans Bold
rotation: 5
pixel_noise: 0.02
hidden_units: 96
presentations: 190000
rbm_rate: 0.1
bp_rate: 1
delta_rate: 25
log_unit: 60
test_sampling: yes
deadline: 400
vary:
  architecture: [hybrid, rbm, rbm_bp, bp]
  frequency: [none, raw, log]
