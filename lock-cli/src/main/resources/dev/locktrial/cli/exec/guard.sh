# Watches over the command of 'locktrial exec'. It follows process-tree.sh.
#
# Reads the command's pid, then names of signals to pass on, then "done". If the input ends before
# that, the lease is lost or the JVM is dead, and it ends the command and all that it started.
# The argument names a variable in the command's environment, by which orphans are found on Linux.
mark=$1
pid=
heard=

trap '' QUIT PIPE TSTP
for name in HUP INT TERM USR1; do
  # shellcheck disable=SC2064
  trap "heard=\"\$heard $name\" interrupted=yes" $name
done
echo ready

family() {
  echo "$1"
  for child in $(children "$1"); do family "$child"; done
}

group_of() {
  sed 's/.*) [^ ]* [^ ]* \([^ ]*\).*/\1/' "/proc/$1/stat" || ps -o pgid= -p "$1"
}

marked() {
  grep -lsz "^$mark=" /proc/[0-9]*/environ | cut -d/ -f3
}

while :; do
  interrupted=
  if ! read -r line; then
    [ -n "$interrupted" ] && continue
    break
  fi
  case $line in
    done) exit ;;
    exited) pid= ;;
    [0-9]*) pid=$line ;;
    *)
      # A signal that reached this shell too went to the whole group, as Ctrl-C does, so the
      # command has had it already, unless it has left the group.
      case $heard in
        *"$line"*)
          heard=${heard%%"$line"*}${heard#*"$line"}
          [ "$(group_of "$pid")" != "$(group_of $$)" ] || continue
          ;;
      esac
      [ -z "$pid" ] || kill -s "$line" "$pid"
      ;;
  esac
done

trap '' HUP INT TERM USR1
all=$([ -z "$pid" ] || family "$pid"; marked)
[ -n "$all" ] || exit
# shellcheck disable=SC2086
kill -s TERM $all
# With the default term, a lease is invalid for half a second before anyone else can have it.
sleep 0.25
for each in $all $(marked); do kill_tree "$each"; done
