# shellcheck shell=bash
# Bash completion for percept. Commands, options, models and keys come from the program's own help.
_percept() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words="" models model
  models=$("$1" --help | sed -n 's/^Models: //p')
  if ((COMP_CWORD == 1)); then
    words=$("$1" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')
  elif [[ $previous == --set || $previous == --vary ]]; then
    words=$(for model in $models; do "$1" help "$model"; done | sed -n 's/^  \([a-z_]*\): .*/\1=/p')
    compopt -o nospace 2>/dev/null
  elif [[ $current == -* ]]; then
    words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
  elif [[ $previous == init || $previous == help ]]; then
    words=$models
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _percept percept
