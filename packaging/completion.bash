# shellcheck shell=bash
# Bash completion for skerry. It reads commands and options from the program's own help.

_skerry() {
    local program=${1/#\~\//$HOME/} word=$2 previous=$3 choices
    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        choices="--help --version $("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z]+) .*/\1/p')"
    elif [[ $previous == --learned ]]; then
        choices="forget keep off"
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -nE 's/^  (-h, )?(--[a-z-]+).*/\2/p')
    else
        choices= # which leaves the shell to offer files
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _skerry skerry
