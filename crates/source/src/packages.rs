//! The packages that provide common headers and libraries, so that an error can say what to install.

use crate::libraries::lists;

/// A package of Debian's and Ubuntu's, Fedora's, its headers, and what follows `-l` for it.
const PACKAGES: &[(&str, &str, &str, &str)] = &[
    (
        "libc6-dev",
        "glibc-devel",
        "assert.h complex.h ctype.h errno.h features.h fenv.h inttypes.h locale.h math.h pthread.h setjmp.h \
         signal.h stdint.h stdio.h stdlib.h string.h sys/time.h sys/types.h time.h unistd.h wchar.h wctype.h",
        "c m pthread dl rt",
    ),
    ("linux-libc-dev", "kernel-headers", "linux/* asm/*", ""),
    ("opencl-headers", "opencl-headers", "CL/*", ""),
    ("ocl-icd-opencl-dev", "OpenCL-ICD-Loader-devel", "", "OpenCL"),
    ("libgl-dev", "libglvnd-devel", "GL/gl.h GL/glext.h GL/glx.h", "GL"),
    ("libglu1-mesa-dev", "mesa-libGLU-devel", "GL/glu.h", "GLU"),
    ("freeglut3-dev", "freeglut-devel", "GL/glut.h GL/freeglut*", "glut"),
    ("libglew-dev", "glew-devel", "GL/glew.h", "GLEW"),
    ("libglfw3-dev", "glfw-devel", "GLFW/*", "glfw"),
    ("libx11-dev", "libX11-devel", "X11/Xlib.h X11/Xutil.h", "X11"),
    ("libvulkan-dev", "vulkan-loader-devel", "vulkan/*", "vulkan"),
    ("libopenmpi-dev", "openmpi-devel", "mpi.h", "mpi"),
    ("libopenblas-dev", "openblas-devel", "cblas.h", "openblas blas"),
    ("libfftw3-dev", "fftw-devel", "fftw3.h", "fftw3 fftw3f"),
    ("libgsl-dev", "gsl-devel", "gsl/gsl_*", "gsl gslcblas"),
    ("libboost-all-dev", "boost-devel", "boost/*", "boost_*"),
    ("libgtest-dev", "gtest-devel", "gtest/*", "gtest gtest_main"),
    ("libpng-dev", "libpng-devel", "png.h", "png"),
    ("libjpeg-dev", "libjpeg-turbo-devel", "jpeglib.h", "jpeg"),
    ("zlib1g-dev", "zlib-devel", "zlib.h", "z"),
    (
        "g++",
        "gcc-c++",
        "algorithm array atomic bits/c++config.h bits/stdc++.h bitset cassert cctype cerrno cfloat chrono \
         cinttypes climits cmath complex cstdarg cstddef cstdint cstdio cstdlib cstring ctime deque exception \
         fstream functional initializer_list iomanip iostream iterator limits list map memory mutex new numeric \
         optional queue random set sstream stack stdexcept string string_view thread tuple type_traits typeinfo \
         unordered_map unordered_set utility variant vector",
        "stdc++",
    ),
];

fn advice(&(debian, fedora, ..): &(&str, &str, &str, &str)) -> String {
    format!("; install {debian} (Debian, Ubuntu) or {fedora} (Fedora)")
}

/// How an error about a missing `#include <name>` goes on. It is empty for an unknown header.
pub fn advice_for_header(name: &str, is_cxx: bool) -> String {
    let usable = PACKAGES.iter().filter(|package| is_cxx || package.0 != "g++");
    usable.filter(|package| lists(package.2, name)).map(advice).collect()
}

/// Likewise for `-lname`.
pub fn advice_for_link_name(name: &str) -> String {
    PACKAGES.iter().filter(|package| lists(package.3, name)).map(advice).collect()
}

/// Those that are listed by their whole names.
pub(crate) fn headers() -> impl Iterator<Item = &'static str> {
    PACKAGES.iter().flat_map(|package| package.2.split_whitespace()).filter(|name| !name.ends_with('*'))
}
