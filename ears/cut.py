#!/usr/bin/python3
"""Copies the ear of a saved model into a small file of its own: cut.py MODEL.nc EAR.nc"""

import sys

import xarray as xr

source, target = sys.argv[1:]
model = xr.load_dataset(source, mask_and_scale=False).reset_coords(drop=True)
ear = model[[name for name in model.variables if name.startswith("ear_")]]
ear.attrs = {name: model.attrs[name] for name in ("format_version", "kind", "source", "study")}
packing = {"zlib": True, "complevel": 9, "shuffle": True}
numbers = [name for name in ear.data_vars if ear[name].dtype.kind in "fiu"]
encoding = dict.fromkeys(numbers, packing)
# A phone's probability changes slowly, so the bank compresses best a column at a time.
encoding["ear_bank"] = packing | {"chunksizes": (ear.sizes["ear_bank_frame"], 1)}
ear.to_netcdf(target, encoding=encoding)
