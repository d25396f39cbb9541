# Jobs on a SLURM cluster. The rules say what each job needs; docs/cluster.md has the details.
executor: slurm
jobs: 100 # the most jobs in the queue at once
local-cores: 2 # for the tiny rules, which stay on the submitting host
retries: 2 # each with twice the memory and time
keep-going: true
latency-wait: 60 # seconds for a shared file system to show a job's output

# Your account and partitions. Fill them in here, or in a file of your own: --profile slurm --profile site.yaml
# Without them, jobs go to your default account and the default partition.
#
# default-resources:
#   slurm_account: my_project
#   slurm_partition: cpu
# set-resources:
#   encode_recordings: &gpu {slurm_partition: gpu}
#   finetune_folds: *gpu
#   finetune_model: *gpu
