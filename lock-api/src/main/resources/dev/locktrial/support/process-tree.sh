# Shell functions that end a process and its descendants. The test kit and 'locktrial exec' use them.

children() {
  if [ -d /proc/self ]; then
    grep -ls "^PPid:[[:space:]]*$1\$" /proc/[0-9]*/status | cut -d/ -f3
  else
    pgrep -P "$1"
  fi
}

# A process is stopped first, so that it forks no child that would be missed.
kill_tree() {
  kill -s STOP "$1" || return
  for child in $(children "$1"); do kill_tree "$child"; done
  kill -s KILL "$1"
}
