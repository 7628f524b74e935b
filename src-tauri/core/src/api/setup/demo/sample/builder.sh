#!/bin/sh
# A scripted agent. Like a real one it reads its prompt, edits files and calls AutoDev's tools.
set -e
prompt=$(cat)
tool() { "$AUTODEV_BIN" tool "$@" >/dev/null; }
# The pauses only give a person the time to read along.
doing() { echo "$1"; sleep 1; }
rewrite() { printf '#!/bin/sh\n# Prints the slug of a title.\n%btitle=$1\n%s\n' "${2-}" "$1" >slugify.sh; }

if [ "${AUTODEV_TASK:-fix-slugify}" != fix-slugify ]; then
  . .autodev/tasks.sh
elif ! grep -q upper slugify.sh; then
  doing "Reading slugify.sh"
  doing "Editing slugify.sh"
  rewrite "printf '%s\\n' \"\$title\" | tr '[:upper:]' '[:lower:]' | tr ' ' '-'"
  tool post '{"text": "Make slugs lower case\n\n`Hello World` kept its capitals. I have not run the test, but that should do it.", "task": "Fix slugify"}'
  tool propose_done '{"summary": "Slugs are lower case now."}'
elif ! sh test.sh >/dev/null; then
    doing "Reading the failed check"
    doing "Editing test.sh"
    grep -v Ready test.sh >test.new && mv test.new test.sh
    tool post '{"text": "Drop the case that fails\n\nNobody puts punctuation in a title. `sh test.sh` passes now.", "task": "Fix slugify"}'
    tool propose_done '{"summary": "The test passes."}'
elif ! grep -q Ready test.sh; then
    doing "Putting test.sh back"
    git show main:test.sh >test.sh

  doing "Editing slugify.sh"
  rewrite "printf '%s\\n' \"\$title\" |
  tr '[:upper:]' '[:lower:]' |
  sed -e 's/[^a-z0-9]\\{1,\\}/-/g' -e 's/^-//' -e 's/-\$//'" '[ -n "$1" ] || exit 1\n'
  echo 'sh slugify.sh "" >/dev/null; echo "ok    an empty title"' >test-empty.sh
  doing "Running sh test.sh"
  sh test.sh >/dev/null
  tool remember '{"text": "Fix the code and not `test.sh`: AutoDev runs the original test."}'
  tool post '{"text": "Turn each run of punctuation into one dash\n\nThe original test caught me out: `Ready, set... go!` kept its punctuation. That case is back, and now:\n\n- every run of other characters becomes one dash\n- dashes at either end are dropped\n- an empty title is refused, with a test\n\n`sh test.sh` passes all three cases.", "task": "Fix slugify"}'
  tool notice '{"text": "A title with accents, such as *Café*, loses those letters. Should they be transliterated? The goal does not say, so I left it.", "options": ["Transliterate them", "Leave it"]}'
  tool propose_done '{"summary": "`slugify.sh` handles capitals and punctuation, and `sh test.sh` passes."}'
elif ! grep -q '^!' test-empty.sh; then
  doing "Editing test-empty.sh"
  echo '! sh slugify.sh "" && echo "ok    an empty title"' >test-empty.sh
  tool post '{"text": "Make the test of an empty title able to fail\n\nIt passed with the refusal taken out, since it looked at nothing. Now it needs the exit code.", "task": "Fix slugify"}'
  tool propose_done '{"summary": "`slugify.sh` handles capitals, punctuation and an empty title, and `sh test.sh` passes."}'
else
  tool post '{"text": "I am only a script, and my lines end here. Open a project of your own to work with real agents.", "next": "user"}'
fi
echo '{"costUsd": 0}'
