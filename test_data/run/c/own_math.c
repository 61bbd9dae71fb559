// Without <math.h>, a file may give the names of its functions to its own.
static double pow(double x, double y) { return x + y; }
static long double logl(long double x) { return x; }

int main(int count, char **arguments) {
    double three = count + 2;
    return pow(three, 2) != 5 || logl(2) != 2 || __builtin_powf(three, 2) != 9;
}
