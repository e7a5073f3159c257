# Outlives a JVM to clean up after it. Reads "watch PID" and "forget PID" lines; the end of input
# means that the JVM is gone, however it went. The argument is the JVM's scratch directory.
# It follows process-tree.sh.
trap '' INT TERM HUP QUIT PIPE
scratch=$1

watched=' '
while read -r verb pid; do
  case $verb:$watched in
    watch:*) watched="$watched$pid " ;;
    forget:*" $pid "*) watched="${watched%% $pid *} ${watched#* $pid }" ;;
  esac
done

for pid in $watched; do kill_tree "$pid"; done

# Renamed first, because threads of a JVM that is shutting down may still be creating files.
mv "$scratch" "$scratch.gone" || exit

# A killed PostgreSQL leaves a System V segment, whose id is on the seventh line of its pid file.
find "$scratch.gone" -name postmaster.pid | while read -r file; do
  sed -n 7p "$file" | { read -r _ segment && ipcrm -m "$segment"; }
done
rm -rf "$scratch.gone"
