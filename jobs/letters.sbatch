#!/usr/bin/env bash
# The paper's letter design. Submit it from the top of the checkout; submitting again resumes.
#SBATCH --job-name=letters
#SBATCH --ntasks=32
#SBATCH --time=0:20:00
#SBATCH --mem-per-cpu=300M

srun --mpi=pmix --export=ALL build/percept run inputs/letters.yaml -o letters.nc --max-time 18m
