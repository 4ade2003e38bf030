#!/bin/bash
# Runs a container's command, and starts it again if it hangs, which Docker would only mark as unhealthy.
# The rules are those of `poque up`, in operations/launcher/hangs.py. Redis's container has no Python.
#
#   watchdog.sh [--redis PORT] COMMAND [ARGUMENT...]
set -u

redis_port=
if [[ $1 == --redis ]]; then
  redis_port=$2
  shift 2
fi
# Times are in hundredths of a second, as /proc counts them.
least_patience=$((${SUPERVISOR_PATIENCE_S:-20} * 100))
patience=$least_patience look=50 stopping=

# A service writes lines to 9. Nothing is written to 8, so reading it is a sleep that starts no process.
exec 8<> <(:) 9<> <(:)

is_heard() {
  if [[ -z $redis_port ]]; then
    read -r -t 0 -u 9 || return 1
    while read -r -t 0 -u 9; do read -r -u 9; done
    return 0
  fi
  # Any reply will do, even that it is loading or wants a password. There is one question open at a time.
  if [[ -z $is_asked ]]; then
    { exec 7<>"/dev/tcp/127.0.0.1/$redis_port" && printf 'PING\r\n' >&7; } 2>/dev/null && is_asked=1
  fi
  [[ -n $is_asked ]] && read -r -t 0 -u 7 || return 1
  is_asked=
  read -r -u 7 2>/dev/null
}

# Sets `family` to a process and all below it.
find_family() {
  local at line child
  family=("$1")
  for ((at = 0; at < ${#family[@]}; at++)); do
    for child in /proc/[0-9]*; do
      read -r line 2>/dev/null <"$child/stat" || continue
      [[ ${line##*) } == ?" ${family[at]} "* ]] && family+=("${child#/proc/}")
    done
  done
}

# Sets `is_busy` if a thread wants a core or waits for the disk, and `cpu` to the time used.
measure() {
  local member thread line fields
  is_busy='' cpu=0
  for member in "$@"; do
    for thread in "/proc/$member/task"/*; do
      read -r line 2>/dev/null <"$thread/stat" || continue
      read -r -a fields <<<"${line##*) }"
      [[ ${fields[0]} == [RD] ]] && is_busy=1
      cpu=$((cpu + fields[11] + fields[12]))
    done
  done
}

# Returns when the command has ended, or fails when it hangs. It counts its own looks and reads no clock, so
# time in which the whole machine stood still is held against no one.
watch() {
  local silent=0 well=0 has_lived='' cpu_before='' used is_asked=''
  while kill -0 "$pid" 2>/dev/null; do
    read -r -t 0.5 -u 8
    well=$((well + look))
    if [[ -n $stopping ]] || is_heard; then
      silent=0 has_lived=1 cpu_before=
      ((well > 30 * patience)) && patience=$least_patience
      continue
    fi
    # Redis runs below a script. A service's children are plug-ins, whose work is not its own.
    if [[ -n $redis_port ]]; then find_family "$pid"; else family=("$pid"); fi
    measure "${family[@]}"
    if [[ -z $is_busy ]]; then
      silent=$((silent + look))
    elif [[ -n $has_lived && -n $cpu_before ]]; then
      used=$((cpu - cpu_before))
      silent=$((silent + (used < 0 ? 0 : used > look ? look : used)))
    fi
    cpu_before=$cpu
    ((silent < patience)) || return 1
  done
  return 0
}

pid=
trap 'stopping=1; [[ -z $pid ]] || { kill -TERM "$pid"; kill -CONT "$pid"; } 2>/dev/null' TERM INT
trap : PIPE
while [[ -z $stopping ]]; do
  SUPERVISOR_PULSE_FD=9 "$@" 7<&- 8<&- &
  pid=$!
  if watch; then
    wait "$pid"
    exit
  fi
  echo "poque: The process hangs, so it is killed and started again." >&2
  find_family "$pid"
  kill -KILL "${family[@]}"
  wait "$pid" 2>/dev/null
  patience=$((2 * patience))
done
