// The excerpts in the manual's page on the stages are what the compiler makes of the kernel there.
// DEFINE: %{page} = %S/../../../docs/internals/stages.md
// RUN: sed -n '/^```opencl$/,/^```$/{//!p}' %{page} >%t.cl
// RUN: sed -n '/^```llvm$/,/^```$/{//!p}' %{page} | sed -E -f %S/manual.sed >%t.checks
// RUN: cpudev-cc --emit-llvm --target x86-64-v3 --width 8 --print-after all %t.cl 2>&1 >/dev/null \
// RUN:   | FileCheck %t.checks
