// flags: -w
// `-w` hides the warning, but not the error. A pragma that names it does.
void narrow(int whole) {
    char unknown{whole};
    char large{300};  // error: narrowing conversion from 'int' to 'char'
#pragma GCC diagnostic ignored "-Wnarrowing"
    char allowed{300};
}
