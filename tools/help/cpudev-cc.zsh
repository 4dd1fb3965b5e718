#compdef cpudev-cc

_arguments \
  '(- *)'{-h,--help}'[describe the options]' \
  '(- *)--version[print the version]' \
  '-o+[write this file]:output:_files' \
  '*--target=[build for this target]:target:(native x86-64 x86-64-v2 x86-64-v3 x86-64-v4 aarch64)' \
  {-c,-create-library}'[make one object, which suits every target]' \
  '--table-symbol=[make an ELF object that defines this table]:name:' \
  '--emit-header=[write a function to launch each kernel]:header:_files' \
  '-E[show the preprocessed source]' \
  '-fsyntax-only[check the source, and make nothing]' \
  '-S[show the final code as assembly]' \
  '--emit-llvm[show the final code as IR]' \
  '--manifest[check the program, and leave its kernels for libcpudev to compile]' \
  '--fallback[the same, with unoptimised code]' \
  '--embed-bitcode[let libcpudev specialize the kernels]' \
  '*--kernel=[compile only this kernel]:name:' \
  '--jobs=[compile on at most this many threads]:threads:' \
  '-MD[list the files that were read]' \
  '-MF+[write that list here]:file:_files' \
  '--status-file=[write the exit status here]:file:_files' \
  '-cl-std=-[the version of OpenCL C]:version:(CL1.0 CL1.1 CL1.2 CL2.0 CL3.0 CLC++1.0 CLC++2021)' \
  '*-D+[define a macro]:name:' \
  '*-U+[undefine a macro]:name:' \
  '*-I+[search this folder for headers]:folder:_files -/' \
  '--launch-shape=[serve launches of one shape only]:shape:' \
  '--bundle=[take headers and objects from one file]:file:_files' \
  '*--options=[read build options from a file]:file:_files' \
  '*--header=[supply a header]:NAME=FILE:' \
  '*--spec-constant=[set a specialization constant]:ID=VALUE:' \
  '--source-path=[name standard input thus in debug information]:path:_files' \
  '--translator=[run this in place of llvm-spirv-19]:program:_files' \
  '-w[show no warnings]' \
  '-Werror[make warnings errors]' \
  '--check=-[add checks that find bugs]::checks:_values -s , check bounds races barriers uninit' \
  '-g[add debug information]' \
  '-cl-opt-disable[do not optimise]' \
  '-cl-fast-relaxed-math[trade accuracy for speed]' \
  '--no-vectorize[run one work-item at a time]' \
  '--layout=[choose which work-items share a vector]:layout:(rows flat joined fused)' \
  '--sub-group-size=[give this size to sub-groups that require none]:size:(4 8 16 32 64)' \
  '--width=[run this many work-items at a time]:width:(1 2 4 8 16 32 64)' \
  '--remarks[say how each kernel was vectorized]' \
  '*--print-before=[print the IR before this pass]:pass:(all)' \
  '*--print-after=[print the IR after this pass]:pass:(all)' \
  '--time-passes[print the time that each pass takes]' \
  '*:input:_files'
