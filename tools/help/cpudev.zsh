#compdef cpudev

local program=$words[1] curcontext=$curcontext state state_descr line
local -A opt_args
local -a help=('(- *)'{-h,--help}'[describe the options]') json=({-j,--json}'[print JSON]')
local -a split=({-p+,--partition=}'[add the parts of a split]:scheme:(numa l4 l3 l2 l1 core-kind equally=)')

_arguments -C $help '(- *)'{-V,--version}'[print the version]' \
  '1:command:((info\:"describe the CPUs" select\:"pick the binary that would run"
               peak\:"measure the CPUs" cache\:"show or clear the cache of builds"
               inspect\:"list the kernels of a library" help\:"describe a command"
               check\:"run a program with its kernels checked"))' \
  '*:: :->command' && return
[[ $state == command ]] || return

case $line[1] in
info)
  _arguments $help $json $split {-a,--all}'[list every query]' \
    "1:query:($(${~program} info --all 2>/dev/null | awk '/^  [a-z]/ { printf "%s ", $1 }'))"
  ;;
select)
  _arguments $help {-q,--quiet}'[print only the winner]' '--amx[choose as if AMX were enabled]' \
    '*: : _alternative "files:kernel library:_files -g \*.so" '\
'"targets:target:(x86-64 x86-64-v2 x86-64-v3 x86-64-v4 aarch64 native_cpu)"'
  ;;
inspect)
  _arguments $help $json '*:kernel library:_files -g \*.so'
  ;;
help)
  _arguments '1:command:(info select inspect peak cache check)'
  ;;
peak)
  _arguments $help $json $split \
    {-t+,--tests=}'[run only these]:tests:_values -s , test float double half int cache memory transfer launch' \
    {-w+,--width=}'[run only this vector width]:width:(1 2 4 8 16)' \
    '--clock=[time by this clock]:clock:(wall event)' \
    '--time=[repeat each figure for this long]:milliseconds:' \
    '--size=[use buffers of this size]:mebibytes:' \
    '--svg=[draw the roofline]:file:_files'
  ;;
check)
  _arguments -S $help \
    '--checks=[make only these checks]:checks:_values -s , check bounds races barriers uninit' \
    '--equal-stores[report races between stores of one value too]' \
    '--json=[write the reports as JSON]:file:_files' '*::program:_normal'
  ;;
cache)
  _arguments $help '--clear[remove every build first]' '--json[print JSON]'
  ;;
esac
