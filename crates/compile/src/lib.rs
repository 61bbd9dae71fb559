//! The queries that take a kernc unit to its output.
