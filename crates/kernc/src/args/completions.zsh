#compdef kernc
# Completes kernc's command line in zsh. In ~/.zshrc, after compinit: eval "$(kernc completions zsh)"
_kernc() {
    local -a answers=(${(f)"$(${~words[1]} completions -- "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
    local -i before=$compstate[nmatches]
    compadd -- ${answers:#:files}
    ((${answers[(Ie):files]})) && _files
    ((compstate[nmatches] > before))
}
if [[ $funcstack[1] == _kernc ]]; then _kernc "$@"; else compdef _kernc kernc; fi
