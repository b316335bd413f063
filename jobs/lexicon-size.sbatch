#!/usr/bin/env bash
# Lexicons up to all of CMUdict. Submit it from the top of the checkout; submitting again resumes.
# The memory holds only if the ranks share a node; `percept plan --ranks-per-node` gives other requests.
#SBATCH --job-name=lexicon-size
#SBATCH --ntasks=64
#SBATCH --nodes=1
#SBATCH --time=1:00:00
#SBATCH --mem-per-cpu=6G

srun --mpi=pmix --export=ALL build/percept run inputs/lexicon-size-cluster.yaml -o lexicon-size.nc --max-time 55m
