# Sourced by build scripts in place of CANN's own.
ascsim_toolkit=$(dirname "$(readlink -f "${BASH_SOURCE[0]:-$ASCEND_HOME_PATH/set_env.sh}")")
eval "$("$ascsim_toolkit/../../../bin/ascsim" env)"
unset ascsim_toolkit
