#!/usr/bin/env bash
# Usage: man_page.sh SKERRY
#
# Prints skerry(1), made from the program's own help.
set -euo pipefail
skerry=$1

# Turns one command's --help into a subsection.
command_section() {
    "$skerry" help "$1" | sed -E '
        s/\\/\\e/g
        s/-/\\-/g
        s/^[.'\'']/\\\&&/
        s/^usage: (.*)/.SS "\1"/
        s/^example: (.*)/.PP\nExample:\n.IP\n\1/
        /^(options:)?$/d
        s/^  (\\-h, [^ ]+|\\-[^ ]+)( [A-Z][^ a-z]*)? +(.*)/.TP\n\\fB\1\\fI\2\\fR\n\3/'
}

commands=$("$skerry" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
version=$("$skerry" --version)

cat <<PAGE
.TH SKERRY 1 $(date -u -r "$skerry" +%F) "$version"
.SH NAME
skerry \- evolution experiments on archipelagos
PAGE
cat <<'PAGE'
.SH SYNOPSIS
.B skerry
.I COMMAND
[arguments]
.br
.B skerry
.BR \-\-help " | " \-\-version
.SH DESCRIPTION
Each MPI rank simulates islands on its threads, and creatures migrate between them.
A run gives the same bits on any number of ranks and threads, and survives being killed.
.SH COMMANDS
PAGE
for command in $commands; do
    command_section "$command"
done
cat <<'PAGE'
.SH EXIT STATUS
0 finished, 1 failed, 2 bad usage or input, 75 stopped and resumable.
.SH ENVIRONMENT
.TP
.B SKERRY_THREADS
Threads for each rank, where \-\-threads is not given.
Without it, the count is the lesser of Slurm's \-\-cpus\-per\-task and
OMP_NUM_THREADS, or else the cores that no other rank has.
.TP
.B SKERRY_PLUGINS
Files to load as \-\-plugin does, with colons between them.
.TP
.B SKERRY_SIMD
scalar, avx2, avx512 or neon, in place of the kernel that suits the CPU.
The results are the same.
.TP
.B SKERRY_PYTHON
The Python that has Skerry's package, for watch, report, export and geography, in place of the
python3 on the PATH.
.SH FILES
.TP
.I PREFIX/share/skerry
The manual (README.md and docs), example configs, job scripts, the schema of a
config, and the Python package (analysis).
.SH SEE ALSO
.BR mpirun (1),
.BR sbatch (1)
PAGE
