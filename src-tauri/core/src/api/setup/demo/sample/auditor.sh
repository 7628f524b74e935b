#!/bin/sh
# A scripted auditor. For each criterion it names a command, which AutoDev then runs for itself.
cat >/dev/null
verdict() { "$AUTODEV_BIN" tool verdict - >/dev/null; }

echo "Trying the work"
sleep 1
if ! git diff --quiet main -- test.sh; then
  echo '{"accept": false, "reason": "The test was changed, and the goal says to leave it."}' | verdict
  exit
fi
case ${AUTODEV_TASK:-fix-slugify} in
fix-slugify) verdict <<'END' ;;
{"accept": true, "reason": "`test.sh` is untouched, and the evidence tries a title that it does not hold.", "criteria": [
  {"text": "Capitals and punctuation leave no trace in a slug", "met": true,
   "command": "sh slugify.sh '  Night Shift: 2 A.M. ' | grep -x night-shift-2-a-m"},
  {"text": "An empty title is refused", "met": true, "command": "! sh slugify.sh ''"},
  {"text": "Plain titles still get the same slug", "met": true, "command": "sh slugify.sh 'good night' | grep -x good-night"}]}
END
many-titles) verdict <<'END' ;;
{"accept": true, "reason": "It works on a short list. I had no list of a million titles to try.", "criteria": [
  {"text": "Each line gets its slug", "met": true, "command": "printf 'One\\nTwo Three\\n' | sh slugify-all.sh | grep -x two-three"},
  {"text": "A million titles take under a minute", "met": true}]}
END
old-links) verdict <<'END' ;;
{"accept": true, "reason": "The one link that it lists leads to the right slug.", "criteria": [
  {"text": "Each old link has its new address", "met": true, "command": "grep ' /hello-world$' old-links.txt"}]}
END
*) verdict <<'END' ;;
{"accept": true, "reason": "The README has the rule, and its example is true.", "criteria": [
  {"text": "The README has an example that is true", "met": true, "command": "grep \"$(sh slugify.sh 'Ready, set... go!')\" README.md"}]}
END
esac
echo '{"costUsd": 0}'
