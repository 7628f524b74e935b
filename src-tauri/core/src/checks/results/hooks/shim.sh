#!/bin/sh
# Stands in for the program of its own name, so that its tests report to AutoDev.
name=${0##*/} own=${0%/*}
rest=":$PATH:"
while :; do
    case $rest in *":$own:"*) rest="${rest%%":$own:"*}:${rest#*":$own:"}" ;; *) break ;; esac
done
rest=${rest#:} && rest=${rest%:}
real=$(PATH=$rest; command -v "$name") || { echo "$name: command not found" >&2; exit 127; }
[ -n "${AUTODEV_RESULTS-}" ] || exec "$real" "$@"

case $name in
    python*)
        export PYTHONPATH="${own%/*}/python${PYTHONPATH:+:$PYTHONPATH}"
        ;;
    node)
        case ${NODE_OPTIONS-} in
            *"$AUTODEV_RESULTS_PRELOAD"*) ;;
            *) export NODE_OPTIONS="${NODE_OPTIONS-} $AUTODEV_RESULTS_PRELOAD" ;;
        esac
        ;;
    go)
        case ${1-}:$AUTODEV_RESULTS_MODE in
            test:*) shift; exec "$AUTODEV_RESULTS_BIN" internal go-test -- "$real" "$@" ;;
            vet:*quick*) exit 0 ;;
        esac
        ;;
esac
[ "$name" = cargo ] || exec "$real" "$@"

for verb; do case $verb in [+-]*) ;; *) break ;; esac; done
case $verb:$AUTODEV_RESULTS_MODE in
    test:* | t:*) ;;
    clippy:*quick* | fmt:*quick*) exit 0 ;;
    *) exec "$real" "$@" ;;
esac
# Quiet output has no names. Without `--no-fail-fast`, one failure hides all later test programs.
more=--no-fail-fast
case "$AUTODEV_RESULTS_MODE $*" in *first* | *--no-fail-fast*) more= ;; esac
only=$(cat "$AUTODEV_RESULTS/only.cargo" 2> /dev/null) dashes=--
for word; do
    shift
    case $word in
        -q | --quiet) ;;
        "$verb") set -- "$@" "$word" $more; more= ;;
        --) set -- "$@" --; dashes= ;;
        *) set -- "$@" "$word" ;;
    esac
done
[ -z "$only" ] || set -- "$@" $dashes $only
inbox=$AUTODEV_RESULTS
unset AUTODEV_RESULTS
case $AUTODEV_RESULTS_MODE in *lenient*) ;; *) exec "$real" "$@" ;; esac
"$real" "$@" && exit
# It exits 101 for every kind of fault, so the tests' own text must say that a test failed.
code=$?
[ $code = 101 ] || exit $code
: > "$inbox/went-on"
