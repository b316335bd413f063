#!/usr/bin/env bash
# The batch script behind jobs/submit: job.sh LAUNCHER MODULES PERCEPT ARGUMENT...
# LAUNCHER is srun, mpirun or here. The last arguments of a run are -o OUT.nc or, in an array,
# --parts N STEM.
set -uo pipefail
launcher=$1
read -r -a modules <<<"$2"
shift 2
most_requeues=100 most_idle_attempts=2

# Slurm signals only this shell, which handles a signal only between commands or while it waits.
out_of_time=false child=""
trap 'out_of_time=true; [[ -z $child ]] || kill -USR1 "$child" 2>/dev/null' USR1

if ((${#modules[@]})); then
  set +u
  # shellcheck source=/dev/null
  type module >/dev/null 2>&1 || source /etc/profile
  module load "${modules[@]}" >&2 || exit 1
  set -u
fi
[[ $launcher != here ]] || exec "$@"
# After `sbatch --export=NONE`, srun would keep the modules' variables from the ranks.
export SLURM_EXPORT_ENV=ALL
# If the ranks do not fill their nodes, srun follows the allocation, and would only warn about this.
((SLURM_NTASKS == ${SLURM_NTASKS_PER_NODE:-0} * SLURM_JOB_NUM_NODES)) || unset SLURM_NTASKS_PER_NODE

job=$SLURM_JOB_ID
if [[ ${SLURM_ARRAY_TASK_ID:-} ]]; then
  job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
  set -- "${@:1:$#-3}" --shard "$SLURM_ARRAY_TASK_ID/${*: -2:1}" -o "${*: -1}.part-$SLURM_ARRAY_TASK_ID.nc"
fi
output=${*: -1}
# The journal and checkpoints lie beside the file that a link leads to.
stored=$(readlink -m -- "$output")

# Changes once the program has written anything.
stored_files() { stat -c '%i %s %y' -- "$stored" "$stored.journal" 2>/dev/null | cksum; }

# The bytes of the runs, and parts of long ones, that are saved. To read a large journal would take
# more time and memory than the job has left. It starts with two copies of an entry that is no run,
# whose length follows 8 of its 24 bytes of frame; see src/store/journal.c.
saved_work() {
  local bytes=0 size
  for size in $(stat -c %s -- "$stored.journal" "$stored".checkpoint-* 2>/dev/null); do ((bytes += size)); done
  for size in $(od -An -tu8 -j8 -N8 -- "$stored.journal" 2>/dev/null); do ((bytes -= 2 * (24 + size))); done
  echo "$bytes"
}

# What the attempts of this job hand on: how the first found the files, and how many in a row have
# saved nothing.
attempts=$output.job-$job
remember() { printf '%s\n' "$first_found" "$idle_attempts" >"$attempts.new" && mv -- "$attempts.new" "$attempts"; }
if ((${SLURM_RESTART_COUNT:-0} > 0)) && [[ -e $attempts ]]; then
  { read -r first_found && read -r idle_attempts; } <"$attempts" || exit 1
else
  first_found=$(stored_files) idle_attempts=0
  remember || exit 1
fi

command=(mpirun -n "$SLURM_NTASKS")
[[ $launcher == mpirun ]] || command=(srun --mpi=pmix --kill-on-bad-exit)
for word in "$@"; do
  # Once an attempt has begun to replace the output, the next must resume.
  [[ $word == --overwrite && $(stored_files) != "$first_found" ]] || command+=("$word")
done

saved_before=$(saved_work) status=75
if ! $out_of_time; then
  "${command[@]}" &
  child=$!
  ! $out_of_time || kill -USR1 "$child"
  until wait "$child"; status=$?; ! kill -0 "$child" 2>/dev/null; do :; done
  ((status <= 128)) || { wait "$child"; status=$?; }
fi
((status != 0)) || rm -f -- "$output".job-*
$out_of_time && ((status > 2)) || exit "$status"

if [[ $(saved_work) == "$saved_before" ]]; then ((++idle_attempts)); else idle_attempts=0; fi
remember || exit 1
advice="submit the job again with a longer --time."
[[ " $* " != *" --overwrite "* || $(stored_files) == "$first_found" ]] ||
  advice+=" Leave out --overwrite, to keep what is saved."
if ((idle_attempts >= most_idle_attempts)); then
  echo "$idle_attempts attempts in a row made no progress within the time limit; $advice" >&2
elif ((${SLURM_RESTART_COUNT:-0} >= most_requeues)); then
  echo "Requeued $most_requeues times without finishing; $advice" >&2
else
  echo "Out of time; requeueing job $job." >&2
  scontrol requeue "$job"
fi
exit "$status"
