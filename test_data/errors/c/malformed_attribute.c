// Only an attribute that kernc does not follow may have any tokens for arguments.

int aligned __attribute__((aligned(64 +))); // error: are no expressions
void hint(void) __attribute__((availability(macos, introduced = 10.4.1)));
