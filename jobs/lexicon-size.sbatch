#!/usr/bin/env bash
# Lexicons up to all of CMUdict. Submit it from the top of the checkout; submitting again resumes.
#SBATCH --job-name=lexicon-size
#SBATCH --ntasks=64
#SBATCH --time=1:00:00
#SBATCH --mem-per-cpu=6G

srun --mpi=pmix build/percept run inputs/lexicon-size-cluster.yaml -o lexicon-size.nc --max-time 55m
