// <filesystem>: path parts, making, copying, walking and removing files, and errors.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <set>
namespace fs = std::filesystem;
int main() {
  fs::path p = fs::path("a/./b/..") / "c" / "notes.tar.gz";
  for (auto &q : {p.lexically_normal(), p.parent_path(), p.stem(), p.extension()}) puts(q.c_str());
  for (auto &part : p.replace_extension("xz")) printf("[%s]", part.c_str());
  fs::create_directories("tree/sub/deep");
  std::ofstream("tree/one.txt") << "12345";
  puts("");
  fs::copy_file("tree/one.txt", "tree/two.txt");
  fs::rename("tree/two.txt", "tree/sub/two.txt");
  fs::resize_file("tree/one.txt", 2);
  std::set<fs::path> found;
  for (auto &e : fs::recursive_directory_iterator("tree")) found.insert(e.path());
  for (auto &f : found)
    printf("%s %d\n", f.string().c_str(), fs::is_directory(f) ? -1 : int(fs::file_size(f)));
  try {
    (void)fs::file_size("absent");
  } catch (const fs::filesystem_error &e) {
    printf("%s %d\n", e.path1().c_str(), e.code() == std::errc::no_such_file_or_directory);
  }
  printf("%d ", int(fs::remove_all("tree")));
  printf("%d\n", fs::exists("tree"));
}
