// <stdio.h> would take GCC longer than some programs do.
extern "C" int printf(const char *, ...), puts(const char *);
