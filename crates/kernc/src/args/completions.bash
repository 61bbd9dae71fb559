# Completes kernc's command line in bash. In ~/.bashrc: eval "$(kernc completions bash)"
_kernc() {
    local line=${COMP_LINE:0:COMP_POINT} answer
    local -a words
    # COMP_WORDS is also split at each "=".
    read -ra words <<<"$line"
    [[ $line == *[[:blank:]] ]] && words+=("")
    local kept=${words[-1]%"$2"}
    COMPREPLY=()
    while IFS= read -r answer; do
        if [[ $answer != :files ]]; then
            COMPREPLY+=("${answer#"$kept"}")
        elif ((${#COMPREPLY[@]})); then
            compopt -o filenames
            mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
        fi
    done < <("${1/#\~/$HOME}" completions -- "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _kernc kernc
