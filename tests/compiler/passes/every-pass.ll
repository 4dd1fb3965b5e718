; Every pass has a test named PASS.ll or PASS.TOPIC.ll. This prints those that have none.
; RUN: cpudev-opt --list-passes | sort >%t.passes
; RUN: find %S -mindepth 2 -type f | sed 's|.*/||; s|[.].*||' | sort -u >%t.tests
; RUN: comm -23 %t.passes %t.tests | FileCheck %s --allow-empty --match-full-lines
; CHECK-NOT: {{.+}}
