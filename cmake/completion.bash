# shellcheck shell=bash
# Bash completion for percept. Commands, options and keys come from the program's own help.
_percept() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=""
  if ((COMP_CWORD == 1)); then
    words=$("$1" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')
  elif [[ $previous == --set || $previous == --vary ]]; then
    words=$({ "$1" help letters && "$1" help cohort; } | sed -n 's/^  \([a-z_]*\): .*/\1=/p')
    compopt -o nospace 2>/dev/null
  elif [[ $current == -* ]]; then
    words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
  elif [[ $previous == init || $previous == help ]]; then
    words="letters cohort"
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _percept percept
