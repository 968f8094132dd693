# A scripted stand-in for a coding agent. Its first try misses an edge case. It mends that only once it
# is shown a failed test, and only if AGENTS.md tells it to read the output.
prompt=$(cat)
case $prompt in
  *'`initial`'*) name=initial hasty='s[0].upper()' careful='s[:1].upper()' ;;
  *'`slug`'*) name=slug hasty='s.lower().replace(" ", "-")' careful='"-".join(s.lower().split())' ;;
  *'`words`'*) name=words hasty='s.count(" ") + 1' careful='len(s.split())' ;;
  *) echo "This scripted agent does not know that task." >&2; exit 1 ;;
esac
body=$hasty
case $prompt in
  *FAILED*) grep -q 'read its output' AGENTS.md && body=$careful ;;
esac
printf '"""Text helpers."""\n\n\ndef %s(s):\n    return %s\n' "$name" "$body" >text.py
echo "Wrote $name."
