# shellcheck shell=bash
# Bash completion for skerry. It reads commands, options, keys and examples from the program itself.

# The first word of each row of a listing.
_skerry_rows() {
    sed -nE 's/^  (\w+) .*/\1/p'
}

_skerry() {
    local program=${1/#\~\//$HOME/} word=$2 previous=$3 choices
    if [[ $previous == --plugin ]]; then
        choices=
    elif ((COMP_CWORD == 1)); then
        choices="--help --version $("$program" --help 2>/dev/null | _skerry_rows)"
    elif [[ ${COMP_WORDS[1]} == help && $word == *.* ]]; then
        choices=$("$program" help "${word%.*}" 2>/dev/null | sed '1,/^keys of /d' | _skerry_rows)
        mapfile -t COMPREPLY < <(compgen -P "${word%.*}." -W "$choices" -- "${word##*.}")
        return
    elif [[ ${COMP_WORDS[1]} == help && $word != -* ]]; then
        choices="$("$program" --help 2>/dev/null | _skerry_rows)
            $("$program" schema 2>/dev/null | sed -nE '/^  "properties"/,/^  }/ s/^    "(\w+)".*/\1/p')"
    elif [[ ${COMP_WORDS[1]} == init && $word != -* && $previous != --out ]]; then
        choices=$("$program" init 2>/dev/null |
            sed -nE 's/^  (\w+) .*/\1/p; /^code of your own:/ {s/.*:|,//g; p}')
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
