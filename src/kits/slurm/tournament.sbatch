#!/usr/bin/env bash
# Plays a tournament as a Slurm job array, from a folder that every node can see:
#
#     job=$(SEED=12345 sbatch --parsable tournament.sbatch bots/*)
#     sbatch --dependency=afterany:$job --wrap 'sylver-judge report shards/* --html index.html'
#
# Whatever follows the script's name goes to `sylver-judge tournament`. Keep the seed from the
# entrants. Submit the same line again to play what is missing. Change --array to 1-N for N shards;
# to run only some of them again, also set SHARDS=N.
#
# For a contest's final, run `sbatch tournament.sbatch --from final` in the contest's folder. That
# needs no SEED.
#SBATCH --job-name=sylver
#SBATCH --array=1-8
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=4200M
#SBATCH --requeue
set -euo pipefail

# Other users of the cluster can read a command line, so the seed goes through a pipe.
if [[ " $* " != *" --from"[\ =]* ]]; then
    : "${SEED:?set SEED to a number, the same for every shard}"
    exec 3< <(echo "$SEED")
    set -- "$@" --seed-file /dev/fd/3
fi
shard=$SLURM_ARRAY_TASK_ID
exec sylver-judge tournament "$@" \
    --shard "$shard/${SHARDS:-$SLURM_ARRAY_TASK_MAX}" --out "shards/$shard" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}"
