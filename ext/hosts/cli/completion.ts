import * as z from 'zod/mini';
import { described, optional } from '../../commands/command';
import { BoardError } from '../../model/errors';
import type { Signature } from './arguments';
import { print, safeLine } from './terminal';

/** Each script asks the program what may come next, one `value<TAB>description` a line, and offers files if nothing does. */
const SCRIPTS: Record<string, string> = {
  bash: `_agent_board() {
  local value words=("\${COMP_WORDS[@]:1:COMP_CWORD}")
  COMPREPLY=()
  while IFS=$'\\t' read -r value _; do
    printf -v value %q "$value"
    COMPREPLY+=("$value")
  done < <(agent-board completion bash "\${words[@]/#/--word=}" 2>/dev/null)
}
complete -o default -F _agent_board agent-board`,
  zsh: `#compdef agent-board
_agent-board() {
  local line
  local -a choices typed=("\${(@)words[2,CURRENT-1]}" "$PREFIX")
  agent-board completion zsh "\${(@)typed/#/--word=}" 2>/dev/null | while IFS= read -r line; do
    choices+=("\${\${\${line%%$'\\t'*}//\\\\/\\\\\\\\}//:/\\\\:}:\${line#*$'\\t'}")
  done
  if (( $#choices )); then _describe -V agent-board choices -U; else _files; fi
}
if [[ $funcstack[1] == _agent-board ]]; then _agent-board "$@"; else compdef _agent-board agent-board; fi`,
  fish: `function __agent_board
    set -l current (commandline -ct)
    set -l choices (agent-board completion fish --word=(commandline -opc)[2..] --word="$current" 2>/dev/null)
    if set -q choices[1]
        printf '%s\\n' $choices
    else
        __fish_complete_path "$current"
    end
end
complete -c agent-board -f -k -a '(__agent_board)'`,
};

export const completion: Signature = {
  summary: 'Print the completion script for a shell',
  input: {
    shell: described(z.enum(Object.keys(SCRIPTS)), 'bash, zsh or fish'),
    word: optional(z.array(z.string()), 'For the script: a word typed so far'),
  },
  cli: { positional: ['shell'], examples: ['completion bash'] },
};

export async function runCompletion({ shell, word }: Record<string, unknown>): Promise<void> {
  if (!Object.hasOwn(SCRIPTS, String(shell)))
    throw new BoardError('usage', `There is completion for bash, zsh and fish, not for "${shell}".`);
  const lines = word
    ? (await (await import('./completion-choices')).choicesAfter(word as string[])).map((choice) =>
        choice.map(safeLine).join('\t'),
      )
    : [SCRIPTS[String(shell)]];
  if (lines.length > 0) print(lines.join('\n'));
}
