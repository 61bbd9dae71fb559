// flags: --emit=layouts
struct Mixed { char tag; double value; unsigned low : 3, high : 9; short tail[3]; };
union Either { int whole; char bytes[6]; };
struct __attribute__((packed)) Tight { char tag; int value; };
