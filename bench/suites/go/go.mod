module bench

go 1.21

require cpudev v0.0.0

replace cpudev => ../../../bindings/go
