//! The CUDA, OpenCL and freestanding C headers that kernc carries.

use std::path::Path;

/// The folder that the headers appear to be in. It is on no disk.
pub const DIR: &str = "/<kernc>/include";

/// Every header, as its path under [`DIR`] and its text, in order of path.
pub static ALL: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));

/// The text of the header at `path`, which starts with [`DIR`].
pub fn find(path: &Path) -> Option<&'static [u8]> {
    let wanted = path.strip_prefix(DIR).ok()?;
    let index = ALL.binary_search_by(|(name, _)| Path::new(name).cmp(wanted)).ok()?;
    Some(ALL[index].1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_header_is_found_under_the_folder_alone() {
        for &(name, text) in ALL {
            assert_eq!(find(&Path::new(DIR).join(name)), Some(text));
            assert_eq!(find(Path::new(name)), None);
        }
        assert_eq!(find(&Path::new(DIR).join("stdio.h")), None);
    }

    /// One test of it would make every unit differ between the host and the device.
    #[test]
    fn no_header_tests_the_side() {
        for &(name, text) in ALL {
            assert!(!str::from_utf8(text).unwrap().contains("__CUDA_ARCH__"), "{name}");
        }
    }
}
