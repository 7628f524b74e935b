# What every scripted agent starts with. $N counts this participant's turns from 1, $PROMPT is the
# file that holds its prompt, and $SCRATCH is a folder outside the project.
N=$(( $(cat "$SCRATCH/$AUTODEV_PARTICIPANT.count" 2>/dev/null || echo 0) + 1 ))
PROMPT="$SCRATCH/$AUTODEV_PARTICIPANT.$N.prompt"
cat > "$PROMPT"
echo $N > "$SCRATCH/$AUTODEV_PARTICIPANT.next"
mv "$SCRATCH/$AUTODEV_PARTICIPANT.next" "$SCRATCH/$AUTODEV_PARTICIPANT.count"
tool() { "$AUTODEV_BIN" tool "$@"; }
post() { tool post "{\"text\": \"$1\"${2:+, \"next\": \"$2\"}}"; }
claim() { tool propose_done '{"summary": "It is done."}'; }
accept() { tool verdict '{"accept": true, "reason": "It meets the goal."}'; }
reject() { tool verdict "{\"accept\": false, \"reason\": \"$1\"}"; }
await() { until [ -e "$SCRATCH/$1" ]; do sleep 0.05; done; }
