// Overloaded operators, and a class that owns memory.
#include "../check.h"

struct Vec {
    float x, y;
    Vec operator-() const { return {-x, -y}; }
    Vec &operator+=(const Vec &other) { return x += other.x, y += other.y, *this; }
    friend Vec operator+(Vec a, const Vec &b) { return a += b; }
    float &operator[](int i) { return i ? y : x; }
    float operator[](int i) const { return i ? y : x; }
    float operator()(float a, float b = 1) const { return a * x + b * y; }
    bool operator!() const { return !x && !y; }
};

Vec operator-(Vec a, Vec b) { return a + -b; }
Vec operator*(float s, Vec v) { return Vec{s * v.x, s * v.y}; }
bool operator==(Vec a, Vec b) { return !(a - b); }

enum class Bits { A = 1, B = 2 };
constexpr Bits operator|(Bits a, Bits b) { return Bits(int(a) | int(b)); }

struct Cursor {
    Vec *at;
    Vec &operator*() const { return *at; }
    Vec *operator->() const { return at; }
    Cursor &operator++() { return ++at, *this; }
    Cursor operator++(int) { return {at++}; }
    bool operator!=(Cursor other) const { return at != other.at; }
};

class Path {
    Vec *points;
    int count = 0;

public:
    static int alive;
    Path() : points(new Vec[8]()) { alive++; }
    Path(const Path &other) : Path() { *this = other; }
    ~Path() { delete[] points, alive--; }
    Path &operator=(const Path &other) {
        for (count = 0; count < other.count; count++) points[count] = other.points[count];
        return *this;
    }
    Path &operator<<(Vec point) { return points[count++] = point, *this; }
    explicit operator bool() const { return count; }
    Cursor begin() const { return {points}; }
    Cursor end() const;
};

int Path::alive;
Cursor Path::end() const { return {points + count}; }

struct Drawing { int id; Path paths[2]; };

int main() {
    Vec a = {1, 2}, b{3, 4};
    const Vec sum = a + b;
    a[1] = 5;
    CHECK(sum[0] == 4 && sum(2) == 14 && 2 * a - b == Vec{-1, 6} && !Vec() && operator==(a.operator-(), {-1, -5}));
    static_assert(int(Bits::A | Bits::B) == 3);

    {
        Path path;
        CHECK(!path);
        path << a << b << Vec{10, 10};
        Vec total{};
        for (const Vec &point : path) total += point;
        Cursor cursor = path.begin();
        CHECK(path && total == Vec{14, 19} && cursor++->y == 5 && (*++cursor).x == 10);

        Drawing one = {1, {path}}, *two = new Drawing;
        *two = one;
        one.paths[0].begin()->x = 99;
        CHECK(Path::alive == 5 && two->id == 1 && two->paths[0].begin()->x == 1 && !two->paths[1]);
        delete two;
    }
    CHECK(Path::alive == 0);
}
