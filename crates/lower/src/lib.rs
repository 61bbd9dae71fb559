//! Checked bodies to IR, and name mangling, for kernc.
