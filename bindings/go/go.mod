module cpudev

go 1.21
