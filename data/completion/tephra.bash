# Bash completion for Tephra's programs. Options, commands, templates and games are asked of the
# programs themselves, so there is no list here to keep up. It does not need bash-completion.

# Offers the lines of standard input that start with the word being typed. `compgen -W` would run
# what is in a game's name.
_tephra_offer() {
    local line typed=${word#[\"\']}
    while IFS= read -r line; do
        [[ -n $line && $line == "${typed//\\/}"* ]] || continue
        [[ $typed != "$word" ]] || printf -v line %q "$line"
        COMPREPLY+=("$line")
    done
}

_tephra_games() {
    local tephra=tephra
    [[ $program != */* || ! -x ${program%/*}/tephra ]] || tephra=${program%/*}/tephra
    _tephra_offer < <("$tephra" list 2>/dev/null | cut -f 1)
}

_tephra_folders() { compopt -o dirnames 2>/dev/null; }
_tephra_files() { compopt -o default 2>/dev/null; }

# Sets `value` to what --help calls the value of an option, or to nothing.
_tephra_value_of() {
    local pattern=$'\n'" +(-., )?$1(, --[a-z-]+)?=([^ ]+)"
    value=
    [[ $1 =~ ^-[a-z-]+$ && $help =~ $pattern ]] && value=${BASH_REMATCH[3]}
}

_tephra_option_value() {
    case $option:$value in
    --attach:*) _tephra_games ;;
    --template:*) _tephra_offer < <("$program" new --list 2>/dev/null | cut -f 1) ;;
    --level:*) _tephra_offer < <(printf '%s\n' debug info warning error fatal) ;;
    *\|*) _tephra_offer <<<"${value//|/$'\n'}" ;;
    *:DIR) _tephra_folders ;;
    *:FILE*) _tephra_files ;;
    esac
}

_tephra_operand() {
    case ${program##*/}:$command:$operands in
    tephra::0) _tephra_offer < <(sed -nE 's/^  ([a-z]+) .*/\1/p' <<<"$help") ;;
    tephra:ctl:0) _tephra_offer < <("$program" ctl --list 2>/dev/null | cut -f 1) ;;
    tephra:ctl:* | tephra:list:*) ;;
    tephra:import:*) _tephra_files ;;
    tephra-logd::0) _tephra_offer < <(sed -nE 's/^  tephra-logd ([a-z]+) .*/\1/p' <<<"$help") ;;
    tephra-logd::1) _tephra_games ;;
    tephra-logd:*) ;;
    *) _tephra_folders ;;
    esac
}

_tephra() {
    local program=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]}
    local command= help option= value= operands=0 index=1
    COMPREPLY=()
    if [[ ${program##*/} == tephra ]] && ((COMP_CWORD > 1)); then
        command=${COMP_WORDS[index++]}
    fi
    help=$("$program" ${command:+"$command"} --help 2>/dev/null)

    # Bash makes three words of --option=value.
    for (( ; index < COMP_CWORD; index++)); do
        if [[ -n $value ]]; then
            [[ ${COMP_WORDS[index]} == = ]] || value=
        elif [[ ${COMP_WORDS[index]} == -?* ]]; then
            option=${COMP_WORDS[index]}
            _tephra_value_of "$option"
        else
            operands=$((operands + 1))
        fi
    done

    if [[ -n $value ]]; then
        word=${word#=}
        _tephra_option_value
    elif [[ $word == -* ]]; then
        _tephra_offer < <(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")
    else
        _tephra_operand
    fi
    return 0
}

complete -F _tephra tephra tephra-editor tephra-materials tephra-logd
