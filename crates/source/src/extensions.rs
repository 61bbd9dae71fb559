//! Which of OpenCL C's extensions and optional features `-cl-ext` leaves on.

/// Macros that name one thing.
const SYNONYMS: [[&str; 2]; 3] = [
    ["cl_khr_fp64", "__opencl_c_fp64"],
    ["cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"],
    ["__opencl_c_images", "__IMAGE_SUPPORT__"],
];

/// Each is off whenever the second is.
const REQUIREMENTS: [(&str, &str); 6] = [
    ("cl_khr_3d_image_writes", "__opencl_c_images"),
    ("cl_khr_depth_images", "__opencl_c_images"),
    ("__opencl_c_read_write_images", "__opencl_c_images"),
    ("__opencl_c_pipes", "__opencl_c_generic_address_space"),
    ("__opencl_c_device_enqueue", "__opencl_c_generic_address_space"),
    ("__opencl_c_device_enqueue", "__opencl_c_program_scope_global_variables"),
];

/// All that kernc has is on, until a switch says otherwise. The last switch for a name counts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extensions(Vec<(String, bool)>);

impl Extensions {
    /// `pattern` is a name, or a prefix and `*`.
    pub fn switch(&mut self, pattern: &str, is_on: bool) {
        self.0.push((pattern.to_owned(), is_on));
    }

    /// False for any name that is not an extension's or a feature's.
    pub fn is_off(&self, name: &str) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let name = main_name(name);
        let matches = |pattern: &str| match pattern.strip_suffix('*') {
            Some(prefix) => name.starts_with(prefix),
            None => main_name(pattern) == name,
        };
        (name.starts_with("cl_") || name.starts_with("__opencl_c_"))
            && (self.0.iter().rfind(|(pattern, _)| matches(pattern)).is_some_and(|(_, is_on)| !is_on)
                || REQUIREMENTS.iter().any(|&(feature, needed)| feature == name && self.is_off(needed)))
    }
}

fn main_name(name: &str) -> &str {
    SYNONYMS.iter().find(|names| names[1] == name).map_or(name, |names| names[0])
}
