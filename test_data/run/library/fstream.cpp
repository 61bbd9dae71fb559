// <fstream>: text and binary files, appending, seeking and failure to open.
#include <fstream>
#include <iostream>
#include <string>
struct Record {
  int id;
  float weight;
};
int main() {
  {
    std::ofstream o("notes.txt");
    for (int i = 1; i <= 3; i++) o << "line " << i << ' ' << i * 1.5 << '\n';
  }
  std::ofstream(std::string("notes.txt"), std::ios::app) << "last\n";
  std::ifstream in("notes.txt");
  for (std::string l; std::getline(in, l);) std::cout << '<' << l << ">\n";
  in.clear();
  in.seekg(0, std::ios::end);
  std::cout << in.tellg() << '\n';
  in.seekg(-5, std::ios::end);
  std::cout << in.rdbuf();
  in.close();
  std::fstream f("data.bin", std::ios::in | std::ios::out | std::ios::binary | std::ios::trunc);
  for (int i = 0; i < 5; i++) {
    Record r{i, i / 4.f};
    f.write(reinterpret_cast<char *>(&r), sizeof r);
  }
  Record r;
  f.seekg(3 * sizeof r);
  f.read(reinterpret_cast<char *>(&r), sizeof r);
  std::cout << r.id << ' ' << r.weight << ' ' << f.gcount() << '\n';
  std::ifstream missing("absent.txt");
  std::cout << missing.is_open() << !missing << in.is_open() << '\n';
}
