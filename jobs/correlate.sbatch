#!/usr/bin/env bash
# The run-by-run matrix of large studies: sbatch jobs/correlate.sbatch RESULTS.nc...
# N runs take 8 N^2 bytes, shared out among the ranks; this request holds 50,000.
#SBATCH --job-name=correlate
#SBATCH --ntasks=16
#SBATCH --time=0:30:00
#SBATCH --mem-per-cpu=2G

srun --mpi=pmix --export=ALL build/percept correlate "$@" --matrix matrix.nc --csv
