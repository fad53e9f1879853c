#include "analogon/support/quotas.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <vector>

#include "analogon/support/numbers.hpp"
#include "analogon/support/platform.hpp"

namespace analogon {
namespace {

// A line of the list is "number:controllers:path". Version 2 names no controllers.
std::vector<std::string> group_folders(const std::string& root, const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream list(root + "/proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(list, number, ':') &&
                                              std::getline(list, controllers, ':') &&
                                              std::getline(list, path);) {
    const bool named = ("," + controllers + ",").find("," + controller + ",") != std::string::npos;
    if (!named && !controllers.empty()) continue;
    const std::string mount = root + "/sys/fs/cgroup/" + (named ? controller : "");
    path += '/';
    for (std::size_t end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1))
      folders.push_back(mount + path.substr(0, end + 1));
  }
  return folders;
}

// Infinity if the file is absent, or says "max" or -1.
double next_limit(std::istream& file) {
  double limit = 0;
  return file >> limit && limit > 0 ? limit : kInfinity;
}

}  // namespace

double cpu_quota(const std::string& root) {
  double least = kInfinity;
  for (const std::string& folder : group_folders(root, "cpu")) {
    std::stringstream text;
    for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
      if (const std::ifstream file(folder + name); file) text << file.rdbuf() << ' ';
    }
    const double quota = next_limit(text);
    const double period = next_limit(text);
    if (period < kInfinity) least = std::min(least, quota / period);
  }
  return least;
}

double memory_quota(const std::string& root) {
  double least = kInfinity;
  for (const std::string& folder : group_folders(root, "memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      std::ifstream file(folder + name);
      least = std::min(least, next_limit(file));
    }
  }
  return least;
}

double memory_allowed() {
  static const double kShared = std::min(platform::physical_memory(), memory_quota());
  return std::min(kShared, platform::allocation_limit());
}

}  // namespace analogon
