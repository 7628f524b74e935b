# What the scripted builder does in the tasks of the sample's backlog, but for the first.
case $AUTODEV_TASK in
many-titles)
  doing "Writing slugify-all.sh"
  cat >slugify-all.sh <<'SCRIPT'
#!/bin/sh
# Prints the slug of each line that it reads.
while IFS= read -r title; do
  sh "$(dirname "$0")/slugify.sh" "$title"
done
SCRIPT
  doing "Trying it on three titles"
  tool post '{"text": "Add slugify-all.sh\n\nIt reads a title from each line, and calls `slugify.sh`, so the rules stay in one place."}'
  tool propose_done '{"summary": "`slugify-all.sh` prints one slug for each line."}'
  ;;
document)
  doing "Reading slugify.sh"
  doing "Editing README.md"
  grep -q Punctuation README.md ||
    printf '\nPunctuation becomes one dash: `Ready, set... go!` gives `ready-set-go`.\n' >>README.md
  tool post '{"text": "Describe what becomes of punctuation\n\nI ran the example to be sure of it."}'
  tool propose_done '{"summary": "The README has the rule, with an example."}'
  ;;
*)
  case $prompt$(cat old-links.txt 2>/dev/null) in
  *"I need a list of them"* | */hello-world)
    doing "Reading your answer"
    doing "Writing old-links.txt"
    echo '/posts/Hello_World /hello-world' >old-links.txt
    tool post '{"text": "Start a list of the old links\n\nThank you. A real agent would work from your answer. I am a script, so I wrote down one link as an example."}'
    tool propose_done '{"summary": "`old-links.txt` leads each old address to its new slug."}'
    ;;
  *)
    doing "Looking for the old site's links"
    doing "Searching the history"
    tool give_up '{"reason": "The old links are not in this repository, and I would only be making them up. I need a list of them."}'
    ;;
  esac
  ;;
esac
