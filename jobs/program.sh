# shellcheck shell=bash
# What the local and the Slurm scripts ask of a skerry program. Source it.

# built_without_mpi PROGRAM
built_without_mpi() {
    "$1" about 2>/dev/null | grep -x 'mpi  *no' >/dev/null
}
