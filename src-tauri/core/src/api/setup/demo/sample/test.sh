#!/bin/sh
failed=0

expect() {
  got=$(sh slugify.sh "$1")
  if [ "$got" = "$2" ]; then
    echo "ok    $1"
  else
    echo "FAIL  $1: expected '$2', got '$got'"
    failed=1
  fi
}

expect "good night" "good-night"
expect "Hello World" "hello-world"
expect "Ready, set... go!" "ready-set-go"
for more in test-*.sh; do
  [ ! -e "$more" ] || sh "$more" || failed=1
done
exit $failed
