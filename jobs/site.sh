# shellcheck shell=bash
# Your cluster's settings, read by the Slurm scripts beside this file at the start of each job.
# To keep them elsewhere, set SKERRY_SITE to your own copy. Partition, account, nodes and time go
# on sbatch's command line.

# Load what Skerry was built with, for example:
# module load gcc openmpi hdf5-parallel

# What starts the ranks. Left empty, it is `srun --mpi=pmix` for Open MPI and `srun --mpi=pmi2` for
# MPICH, or `mpirun` where Slurm lacks that.
# shellcheck disable=SC2034
launcher=()
