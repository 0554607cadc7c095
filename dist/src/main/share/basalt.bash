# Completes the commands and options of basalt, in bash and zsh.
eval "$(basalt generate-completion)"
