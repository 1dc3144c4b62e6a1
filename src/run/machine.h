/* How much memory, processor time and disk this machine lets us have. What cannot be found out is
 * unlimited. */
#ifndef SK_RUN_MACHINE_H
#define SK_RUN_MACHINE_H

typedef struct {
    double bytes;       /* INFINITY if there is no limit */
    double used;        /* by this process, so far */
    const char *source; /* for messages: "ulimit -v" */
} sk_limit;

/* The tightest limit that the processes of a job share on this node: its memory and swap, their
 * control group's, or Slurm's. `root` is where /proc and /sys are: "", unless in a test. */
sk_limit sk_limit_of_node(const char *root);

/* The tightest limit on this process's address space, which counts room that is never touched. */
sk_limit sk_limit_of_process(void);

/* How many CPUs' worth of time this process's control group may use. */
double sk_cpu_quota(const char *root);

/* Bytes free at `path`, or where it would be made. */
double sk_disk_free(const char *path);

/* Bytes that the files in a folder take, with those in its folders. */
double sk_disk_used(const char *folder);

#endif
