#include "sample.c" // NOLINT(bugprone-suspicious-include)
