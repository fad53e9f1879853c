// The limits of this process's control groups and of those above them, in version 1 or 2.
//
// Linux states them in files, which are looked for under `root`. Without one, a limit is infinity.
#pragma once

#include <string>

namespace analogon {

double cpu_quota(const std::string& root = "/");     // in cores
double memory_quota(const std::string& root = "/");  // in bytes

// In bytes: the least of the machine's memory, the quota and the process's own limit.
double memory_allowed();

}  // namespace analogon
