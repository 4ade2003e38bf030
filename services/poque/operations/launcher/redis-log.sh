#!/bin/sh
# Looks after Redis's log. It is shell because Compose runs it in Redis's container, which has no Python.
#
#   redis-log.sh VERB FOLDER LENGTHS SERVER [ARGUMENT...]
#
#   start    Checks the log, cuts a torn tail, and becomes the server.
#   stopped  Notes in the file LENGTHS how long the log is. For after a clean stop.
#   run      Both: checks the log, runs the server, and notes the lengths if it stops cleanly.
#   salvage  Cuts the log at its first damage, keeping a copy, and takes it as it then is.
set -eu
export LC_ALL=C

verb=$1 folder=$2 lengths=$3
shift 3
server=$(command -v "$1")
log=$folder/appendonlydir
manifest=$log/appendonly.aof.manifest
cr=$(printf '\r')

say() { echo "poque: $*"; }

refuse() {
  say "$1 Nothing was changed. Put back a whole copy of $folder, or restore a backup into a new data folder" \
    'or new volumes. To go on with what is left, run `poque salvage` (under Compose, `make salvage`).' >&2
  exit 2
}

size_of() { echo $(($(wc -c <"$1"))); }

# The files that Redis will load, in order.
listed() { awk '$1 == "file" && $6 != "h" { print $2 }' "$manifest"; }

# Of the names on standard input. Each rewriting of the log begins a file with the next number.
highest_number() { awk -F. '$4 == "incr" && $3 > most { most = $3 } END { print most + 0 }'; }

written() { [ ! -d "$log" ] || find "$log" -name 'appendonly.aof.*.incr.aof' -size +0 | sed 's|.*/||'; }

length_at_stop() {
  [ -f "$lengths" ] || { echo 0; return; }
  awk -v name="$1" '$1 == name { found = $2 } END { print found + 0 }' "$lengths"
}

# Prints why, if some file of the log is not there.
missing_part() {
  known=$({ written; [ ! -f "$lengths" ] || cat "$lengths"; } | highest_number)
  if [ ! -s "$manifest" ]; then
    [ "$known" -eq 0 ] || echo "Redis's log is missing: there is no $manifest."
  elif [ "$(listed | highest_number)" -lt "$known" ]; then
    echo "Redis's log is cut short, or is an older copy: $manifest does not list its last file."
  else
    for name in $(listed); do
      [ -f "$log/$name" ] || { echo "Part of Redis's log is missing: $log/$name."; return; }
    done
  fi
}

check_lengths() {
  for name in $(listed); do
    now=$(size_of "$log/$name") before=$(length_at_stop "$name")
    [ "$now" -ge "$before" ] ||
      refuse "Redis's log is cut short: $log/$name has $now bytes, and had $before at the last clean stop."
  done
}

# Succeeds if Redis's own checker finds the log whole. If the damage is in the last file, sets `good` to where.
is_whole() {
  checker=${server%-server}-check-aof
  [ -x "$checker" ] || checker=$(command -v redis-check-aof || command -v valkey-check-aof) || {
    say "Redis's log was not checked: there is no redis-check-aof beside $server."
    return 0
  }
  last=$(listed | tail -n 1)
  verdict=$("$checker" "$manifest" 2>&1 </dev/null) && return 0
  good=$(printf '%s\n' "$verdict" | sed -n "s/^AOF analyzed: filename=$last, .* ok_up_to=\([0-9]*\),.*/\1/p")
  return 1
}

# The bytes past the good ones, as lines. The last mark keeps a torn line from looking whole.
rest() { { tail -c "+$((good + 1))" "$log/$last"; printf '~'; } | tr '\000' '~'; }

# A torn tail is the start of one command or transaction. If another follows it, that one was acknowledged.
is_torn() {
  if [ "$(rest | sed -n '3{p;q;}' | tr '[:lower:]' '[:upper:]')" = "MULTI$cr" ]; then
    ! rest | sed 1,3d | grep -aiqE "^(MULTI|EXEC)$cr\$"
  else
    ! rest | sed '1s/^\*//' | grep -aqE "(^|~)\*[0-9]+$cr\$"
  fi
}

new_name() { mktemp "$@" "$folder/kept-$(date -u +%Y%m%dT%H%M%SZ)-XXXXXX"; }

cut_tail() {
  kept=$(new_name) before=$(size_of "$log/$last")
  cp "$log/$last" "$kept" || { rm -f "$kept"; say "There is no room for a copy of $log/$last." >&2; exit 2; }
  sync "$kept"
  dd if=/dev/null of="$log/$last" bs=1 seek="$good" 2>/dev/null
  say "$1 Its last $((before - good)) bytes were cut. The file as it was is kept as $kept."
}

check() {
  why=$(missing_part)
  [ -z "$why" ] || refuse "$why"
  [ -s "$manifest" ] || return 0
  check_lengths
  if is_whole; then return; fi
  [ -n "$good" ] || refuse "Redis's log in $log is damaged before its last file."
  if [ "$good" -lt "$(length_at_stop "$last")" ] || ! is_torn; then
    refuse "Redis's log is damaged: $log/$last cannot be read past byte $good of $(size_of "$log/$last")."
  fi
  cut_tail "Redis's log ended in a torn write, as after a power failure."
}

note_lengths() {
  for name in $(listed); do echo "$name $(size_of "$log/$name")"; done >"$lengths.new"
  sync "$lengths.new"
  mv "$lengths.new" "$lengths"
}

set_aside() {
  kept=$(new_name -d)
  mv "$log" "$kept"
  say "Redis's log cannot be loaded, so Redis begins empty. What there was of it is kept in $kept."
}

# A manifest can be written again from the newest base file and the files that follow it.
list_again() {
  base=$(find "$log" -name 'appendonly.aof.*.base.*' | sed 's|.*/||' | sort -t. -k3,3n | tail -n 1)
  # What came after a rewriting makes no sense without its base.
  if [ -z "$base" ] && [ ! -f "$log/appendonly.aof.1.incr.aof" ]; then set_aside; return; fi
  [ ! -f "$manifest" ] || cp "$manifest" "$(new_name)"
  { echo "$base"; written | sort -t. -k3,3n; } |
    awk -F. 'NF { print "file", $0, "seq", $3, "type", substr($4, 1, 1) }' >"$manifest"
  say "The list of the files of Redis's log was written again from those that are there."
}

salvage() {
  rm -f "$lengths"
  [ -d "$log" ] || return 0
  [ -z "$(missing_part)" ] || list_again
  [ -s "$manifest" ] || { rm -f "$manifest"; return; }
  if is_whole; then return; fi
  if [ -n "$good" ]; then cut_tail "Redis's log was damaged, and what came after is undone."; else set_aside; fi
}

run() {
  # Another container mounts the folder to measure its disk, and must read nothing in it.
  chmod 700 "$folder"
  check
  "$@" &
  child=$!
  trap 'kill -TERM "$child"' TERM INT
  # A signal ends `wait` early.
  while status=0; wait "$child" || status=$?; kill -0 "$child" 2>/dev/null; do :; done
  [ "$status" -le 128 ] || { status=0; wait "$child" || status=$?; }
  [ "$status" -ne 0 ] || note_lengths
  exit "$status"
}

case $verb in
  start) check; exec "$@" ;;
  stopped) note_lengths ;;
  run) run "$@" ;;
  salvage) salvage ;;
  *) say "There is no verb $verb." >&2; exit 2 ;;
esac
