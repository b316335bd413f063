# The peers of tests/bench/run. OpenBLAS serves every x86 processor equally, where MKL slows on AMD.
channels: [conda-forge]
dependencies:
  - python=3.12
  - jax
  - pytorch=*=cpu_generic*
  - libblas=*=*openblas
  - scikit-learn
  - scipy
  - pandas
  - xarray
  - netcdf4
  - pillow
  - pytest
  - pyyaml
