// The file that CPUDEV_TRACE names.
#pragma once

#include <string>

namespace cpudev::queue {

/// Opens the file and turns tracing on, unless that is done. Throws if it cannot be written.
void start_trace(const std::string &path);

/// Writes the records held in memory. The file is a whole document afterwards.
void flush_trace();

} // namespace cpudev::queue
