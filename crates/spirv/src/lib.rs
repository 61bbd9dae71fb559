//! The SPIR-V back end of kernc.
