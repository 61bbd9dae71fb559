// Classes by value, and a hierarchy whose members are defined by two compilers.
#include "../run/check.h"
#include <typeinfo>

struct Empty {};
struct Pair : Empty { float a; int b; };
struct Tagged { [[no_unique_address]] Empty tag; double value; };
struct Tracked {
  Tracked *self = this;
  Tracked() = default;
  Tracked(const Tracked &) {}
};

struct Stream {
  int state;
  Stream(int state);
  virtual ~Stream();
  virtual int kind() const;
  virtual Stream *clone() const = 0;
};
struct Reader : virtual Stream {
  int seen;
  Reader();
  int kind() const override;
  virtual Pair read(Tracked, Empty, Tagged) = 0;
};
struct Writer : virtual Stream {
  virtual Tracked write(long, long, long, long, long, Pair);
  ~Writer();
};
struct File : Writer, Reader {
  File(int state);
  File *clone() const override;
  Pair read(Tracked, Empty, Tagged) override;
};
Writer *open(int state);
Reader *as_reader(Stream *);
void fail(int state);
extern int destroyed;

#ifdef CALLEE
int destroyed;
Stream::Stream(int state) : state(state) {}
Stream::~Stream() { destroyed += kind() + 1; }
int Stream::kind() const { return 0; }
Reader::Reader() : seen(kind() + state) {}
Tracked Writer::write(long, long, long, long, long last, Pair pair) {
  state = last + pair.b;
  return {};
}
Writer *open(int state) { return new File(state); }
Reader *as_reader(Stream *stream) { return dynamic_cast<Reader *>(stream); }
void fail(int state) { throw File(state); }
#else
int Reader::kind() const { return 1; }
Writer::~Writer() { destroyed += 10 + kind(); }
File::File(int state) : Stream(state) {}
File *File::clone() const { return new File(*this); }
Pair File::read(Tracked tracked, Empty, Tagged tagged) { return {{}, float(tagged.value), tracked.self == &tracked}; }

int main() {
  Writer *writer = open(5);
  Reader *reader = as_reader(writer);
  CHECK(reader == dynamic_cast<Reader *>(writer) && reader->seen == 6 && writer->kind() == 1);
  Pair pair = reader->read({}, {}, {{}, 2.5});
  Tracked tracked = writer->write(0, 0, 0, 0, 7, pair);
  CHECK(pair.a == 2.5f && tracked.self == &tracked && reader->state == 8);
  Stream *copy = writer->clone();
  CHECK(typeid(*copy) == typeid(File) && copy->state == 8);
  delete copy;
  delete reader;
  CHECK(destroyed == 22);
  try { fail(3); } catch (const Stream &stream) { destroyed = stream.state; }
  CHECK(destroyed == 14);
}
#endif
