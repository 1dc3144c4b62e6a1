#!/usr/bin/env bash
# Usage: slurm_cluster.sh DIR
#
# A private two-node Slurm cluster, with its state in DIR. Start it under
# `unshare --net --pid --fork --mount-proc --kill-child`: it then has nothing but loopback, which
# matters because mpirun listens on every address, and all its processes end with it.
# It prints "ready" when both nodes are idle, and runs until its standard input closes.
set -euo pipefail
state=$1
export SLURM_CONF=$state/slurm.conf

# wait_for WHAT COMMAND...
wait_for() {
    for _ in $(seq 600); do
        if "${@:2}"; then
            return
        fi
        sleep 0.1
    done
    echo "gave up waiting for $1; see the logs in $state" >&2
    exit 1
}

controller_listens() {
    [[ -n $(ss -Hltn sport = :16817) ]]
}

nodes_are_idle() {
    [[ $(sinfo -h -N -p test -o %t 2>/dev/null | grep -cx idle) == 2 ]]
}

ip link set lo up
ip addr add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, getaddrinfo thinks there is no IPv4
mkdir -p "$state"/{state,n1,n2,tmp-n1,tmp-n2}
chmod 755 "$state"
(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")

host=$(hostname -s)
cat >"$SLURM_CONF" <<CONF
ClusterName=skerry
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
# A requeued job waits for its credential to expire.
AuthInfo=socket=$state/munge.sock,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$state/state
SlurmdSpoolDir=$state/%n
TmpFS=$state/tmp-%n
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/%n.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MpiDefault=none
MailProg=/bin/true
ReturnToService=2
KillWait=10
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=n1 NodeHostname=$host NodeAddr=127.0.0.1 Port=16821 CPUs=8 RealMemory=4000
NodeName=n2 NodeHostname=$host NodeAddr=127.0.0.1 Port=16822 CPUs=8 RealMemory=4000
PartitionName=test Nodes=n1,n2 Default=YES MaxTime=INFINITE State=UP
PartitionName=urgent Nodes=n1,n2 PriorityTier=2 MaxTime=INFINITE State=UP
CONF

munged -F -f --socket="$state/munge.sock" --key-file="$state/munge.key" \
    --pid-file="$state/munged.pid" --seed-file="$state/munged.seed" >"$state/munged.out" 2>&1 &
wait_for munged test -S "$state/munge.sock"
slurmctld -D -c -f "$SLURM_CONF" >"$state/slurmctld.out" 2>&1 &
wait_for slurmctld controller_listens
for node in n1 n2; do
    slurmd -D -N "$node" -f "$SLURM_CONF" >"$state/$node.out" 2>&1 &
done
wait_for "the nodes" nodes_are_idle
echo ready
cat >/dev/null
