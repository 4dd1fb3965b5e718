// Answers as JSON. Only json.cpp has to compile the JSON library.
#pragma once

#include "device.hpp"
#include "library_file.hpp"

#include <iosfwd>

namespace cli {

/// Every query of the platform, of the device and of its parts, if it has any.
void print_json(const Platform &platform, const Device &device, const std::vector<Device> &parts);

/// The queries whose names have this prefix, under the rest of their names.
void print_json(const Platform &platform, std::string_view prefix);

void print_json(const cpudev_query &query, const Answer &answer);

void print_json(const std::vector<LibraryFile> &libraries);

/// An array, with one answer for each part.
void print_json(const cpudev_query &query, const std::vector<Answer> &answers);

struct CheckSummary {
  std::size_t places;
  std::string json;
};

/// Joins the lines of CPUDEV_CHECK_LOG that are about one place.
CheckSummary sum_up_reports(std::istream &log, const std::vector<std::string> &program,
                            int exit_status);

} // namespace cli
