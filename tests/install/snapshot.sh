# shellcheck shell=bash
# As consumer.sh, and makes $repository, the URL of a Git repository that holds the checkout's files
# as they are now, committed or not.

# shellcheck source=tests/install/consumer.sh
source "$SOURCE/tests/install/consumer.sh"

git init --quiet --initial-branch=main "$scratch/libcpudev"
git -C "$scratch/libcpudev" --work-tree "$SOURCE" add "$SOURCE"
git -C "$scratch/libcpudev" -c user.name=test -c user.email=test -c commit.gpgsign=false \
  commit --quiet --message Snapshot
# shellcheck disable=SC2034 # for the script that sources this
repository=file://$scratch/libcpudev
