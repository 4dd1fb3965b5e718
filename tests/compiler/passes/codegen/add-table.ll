; A module without kernels has a table too. Kernels need the front end's signatures: see
; add-table.cl.

; A kernel library has the note, and exports the function that gives the table.
; RUN: cpudev-opt --passes=add-table %s | FileCheck %s --check-prefix=LIBRARY
; LIBRARY: @kernels = internal constant i32 7
; LIBRARY: [[TABLE:@cpudev.table[.0-9]*]] = {{.+}} { i32 40, i32 1, i32 0, i32 0, ptr @{{.+}}, ptr null, ptr null }
; LIBRARY: { i32 7, i32 14, i32 1, [8 x i8] c"cpudev\00\00", i32 1, [12 x i8] c"x86-64-v3\00\00\00" }
; LIBRARY-SAME: section ".note.cpudev", align 4
; LIBRARY: define ptr @cpudev_library_table()
; LIBRARY-NEXT: ret ptr [[TABLE]]

; A table that is linked into a program has neither. It takes its name from any other owner.
; RUN: cpudev-opt --passes=add-table --table-symbol=kernels %s | FileCheck %s --check-prefix=LINKED \
; RUN:   --implicit-check-not=.note.cpudev --implicit-check-not=cpudev_library_table
; LINKED: @kernels.cl = internal constant i32 7
; LINKED: @kernels = hidden constant {{.+}} { i32 40, i32 1,

@kernels = internal constant i32 7
