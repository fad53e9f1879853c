#include "analogon/support/bundle.hpp"

namespace analogon {

void serialize_bundle(const Archive& archive, Index count,
                      const std::function<void(Index, const Archive&)>& serialize) {
  struct Entry {
    SavedArray all;
    std::vector<Index> sizes;
    Index read = 0;
  };
  if (count == 0) return;
  State one;
  serialize(0, Archive::writing(one));
  std::vector<Entry> entries;
  for (const auto& [name, array] : one) {
    entries.push_back({array, std::vector<Index>(count)});
    std::visit([](auto& all) { all.clear(); }, entries.back().all);
  }
  // Calls visit(name, entry, all objects' array, one object's array) for each entry.
  const auto for_each = [&](const auto& visit) {
    auto entry = entries.begin();
    for (auto& named : one) {
      std::visit(
          [&]<class Array>(Array& all) {
            visit(named.first, *entry, all, std::get<Array>(named.second));
          },
          entry->all);
      ++entry;
    }
  };

  for (Index i = 0; i < count && !archive.loading(); ++i) {
    one.clear();
    serialize(i, Archive::writing(one));
    for_each([&](const std::string& /*name*/, Entry& entry, auto& all, const auto& own) {
      entry.sizes[i] = std::ssize(own);
      all.insert(all.end(), own.begin(), own.end());
    });
  }
  for_each([&](const std::string& name, Entry& entry, auto& all, const auto& /*own*/) {
    archive.growing(name, all);
    archive.fixed(name + ".sizes", entry.sizes);
  });
  for (Index i = 0; i < count && archive.loading(); ++i) {
    for_each([&](const std::string& name, Entry& entry, const auto& all, auto& own) {
      const Index size = entry.sizes[i];
      archive.check(0 <= size && size <= std::ssize(all) - entry.read, name);
      own.assign(all.begin() + entry.read, all.begin() + entry.read + size);
      entry.read += size;
    });
    serialize(i, Archive::reading(one));
  }
}

}  // namespace analogon
