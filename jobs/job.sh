#!/usr/bin/env bash
# The batch script behind jobs/submit: job.sh LAUNCHER MODULES PERCEPT ARGUMENT...
# LAUNCHER is srun, mpirun or here. In an array, the last arguments are --parts N STEM.
set -uo pipefail
launcher=$1
read -r -a modules <<<"$2"
shift 2
most_requeues=100

if ((${#modules[@]})); then
  set +u
  # shellcheck source=/dev/null
  type module >/dev/null 2>&1 || source /etc/profile
  module load "${modules[@]}" >&2 || exit 1
  set -u
fi
[[ $launcher != here ]] || exec "$@"

job=$SLURM_JOB_ID
if [[ ${SLURM_ARRAY_TASK_ID:-} ]]; then
  job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
  set -- "${@:1:$#-3}" --shard "$SLURM_ARRAY_TASK_ID/${*: -2:1}" -o "${*: -1}.part-$SLURM_ARRAY_TASK_ID.nc"
fi
command=(mpirun -n "$SLURM_NTASKS")
[[ $launcher == mpirun ]] || command=(srun --mpi=pmix --kill-on-bad-exit)
for word in "$@"; do
  # A requeued job must resume what its first attempt began.
  [[ $word == --overwrite && ${SLURM_RESTART_COUNT:-0} -gt 0 ]] || command+=("$word")
done

# Slurm signals only this shell, which handles a signal only while it waits.
out_of_time=false child=""
trap 'out_of_time=true; [[ -z $child ]] || kill -USR1 "$child" 2>/dev/null' USR1
"${command[@]}" &
child=$!
! $out_of_time || kill -USR1 "$child"
until wait "$child"; status=$?; ! kill -0 "$child" 2>/dev/null; do :; done
((status <= 128)) || { wait "$child"; status=$?; }

if $out_of_time && ((status > 2)); then
  if ((${SLURM_RESTART_COUNT:-0} < most_requeues)); then
    echo "Out of time; requeueing job $job." >&2
    scontrol requeue "$job"
  else
    echo "Requeued $most_requeues times without finishing; submit it again with a longer --time." >&2
  fi
fi
exit "$status"
