# Completes kernc's command line in fish. In config.fish: kernc completions fish | source
function __kernc_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    for answer in ($words[1] completions -- $words[2..] "$current" 2>/dev/null)
        if test "$answer" = :files
            __fish_complete_path "$current"
        else
            printf '%s\n' $answer
        end
    end
end
complete -c kernc -f -a '(__kernc_complete)'
