#!/bin/bash
# Makes whichever credentials are missing, and hands each container its own through a volume of its own.
set -euo pipefail

poque credentials /credentials

hand() { # MODE FILE, from standard input. A container that is starting never reads half a file.
  install -m "$1" /dev/stdin "$2.new"
  mv "$2.new" "$2"
}

for role in gateway tournament table dealer evaluator archive bots operator; do
  hand 600 "/handed/$role/credentials.json" <"/credentials/$role.json"
done

hand 644 /handed/redis/watchdog.sh </opt/poque/watchdog.sh
hand 644 /handed/redis/redis-log.sh </opt/poque/redis-log.sh

# Redis runs as another user. It gets only hashes of passwords, and one password that can do nothing but PING.
ping=/handed/redis/ping.password
[[ -s $ping ]] || od -An -tx1 -N24 /dev/urandom | tr -d ' \n' | hand 644 "$ping"
{ cat /credentials/redis.acl; echo "user ping on >$(<"$ping") +ping"; } | hand 644 /handed/redis/redis.acl
