//! Finds GCC's and the C library's files by looking where distributions put them.

use std::path::{Path, PathBuf};

use kernc_source::packages::advice_for_link_name;

const MULTIARCH: &str = "x86_64-linux-gnu";

/// The C and C++ development files of this machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct System {
    root: PathBuf,
    gcc: Option<Gcc>,
    library_dirs: Vec<PathBuf>,
    /// Where the C++ library is, if the dynamic linker would not look there.
    run_path: Option<PathBuf>,
}

/// One version of GCC.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Gcc {
    prefix: PathBuf,
    /// `PREFIX/lib/gcc/TRIPLE/VERSION`.
    dir: PathBuf,
    version: Vec<u32>,
    /// Empty if it lacks the C++ library.
    cxx_include_dirs: Vec<PathBuf>,
}

/// Which GCC's C++ library and start-up files to use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Toolchain {
    /// The system's newest.
    #[default]
    Default,
    /// The newest under a folder that has `lib/gcc`.
    Prefix(PathBuf),
    /// `lib/gcc/TRIPLE/VERSION`.
    InstallDir(PathBuf),
    /// The one that a compiler belongs to. This is its path, its folder, or its name on `PATH`.
    Compiler(PathBuf),
}

impl System {
    /// Without a C library or the chosen GCC this fails; any other missing piece is an error only when
    /// it is asked for.
    pub fn find(toolchain: &Toolchain) -> Result<Self, String> {
        let absent = |path: &Path| format!("cannot find GCC's libraries in '{}'", path.display());
        let resolved = |path: &Path| path.canonicalize().map_err(|_| absent(path));
        let default = || Gcc::newest(Path::new("/usr"), None);
        let gcc = match toolchain {
            Toolchain::Default => default(),
            Toolchain::Prefix(path) => Some(Gcc::newest(&resolved(path)?, None).ok_or_else(|| absent(path))?),
            Toolchain::InstallDir(path) => Some(Gcc::at(resolved(path)?).ok_or_else(|| absent(path))?),
            Toolchain::Compiler(name) => Gcc::of_compiler(name)?.or_else(default),
        };
        let system = Self::new(Path::new("/"), gcc);
        system.include_dirs(false)?;
        Ok(system)
    }

    fn new(root: &Path, gcc: Option<Gcc>) -> Self {
        let mut library_dirs: Vec<_> = gcc.iter().map(|gcc| gcc.dir.clone()).collect();
        let mut run_path = None;
        if let Some(gcc) = gcc.as_ref().filter(|gcc| gcc.prefix != root.join("usr")) {
            library_dirs.extend(existing(["lib64", "lib"].map(|dir| gcc.prefix.join(dir))));
            run_path = library_dirs.iter().find(|dir| dir.join("libstdc++.so.6").is_file()).cloned();
        }
        let system_dirs =
            ["usr/lib/x86_64-linux-gnu", "usr/lib64", "usr/lib", "usr/local/lib64", "usr/local/lib"];
        library_dirs.extend(existing(system_dirs.map(|dir| root.join(dir))));
        Self { root: root.to_owned(), gcc, library_dirs, run_path }
    }

    /// The system's include folders in search order: with `cxx` the C++ library's, then the C library's.
    /// GCC's private headers, such as `stddef.h`, are not among them.
    pub fn include_dirs(&self, cxx: bool) -> Result<Vec<PathBuf>, String> {
        let mut dirs = Vec::new();
        if cxx {
            dirs.extend(self.gcc.iter().flat_map(|gcc| gcc.cxx_include_dirs.clone()));
            if dirs.is_empty() {
                return Err(format!(
                    "cannot find the C++ library's headers{}",
                    advice_for_link_name("stdc++")
                ));
            }
        }
        let include = self.root.join("usr/include");
        if !include.join("stdio.h").is_file() {
            return Err(format!("cannot find the C library's headers{}", advice_for_link_name("c")));
        }
        dirs.extend(existing([self.root.join("usr/local/include"), include.join(MULTIARCH), include]));
        Ok(dirs)
    }

    pub(crate) fn library_dirs(&self) -> &[PathBuf] {
        &self.library_dirs
    }

    pub(crate) fn run_path(&self) -> Option<&Path> {
        self.run_path.as_deref()
    }

    pub(crate) fn library_file(&self, name: &str) -> Result<PathBuf, String> {
        let found = self.library_dirs.iter().map(|dir| dir.join(name)).find(|path| path.is_file());
        let remedy = advice_for_link_name(if self.gcc.is_some() { "c" } else { "stdc++" });
        found.ok_or_else(|| format!("cannot find {name}, which linking needs{remedy}"))
    }
}

impl Gcc {
    /// Among those of the `major` version, and among those with the C++ library if any has it.
    fn newest(prefix: &Path, major: Option<u32>) -> Option<Self> {
        let triples = ["lib/gcc", "lib64/gcc"].iter().flat_map(|dir| entries(&prefix.join(dir)));
        triples
            .filter(|triple| is_native(name_of(triple)))
            .flat_map(|triple| entries(&triple))
            .filter_map(Gcc::at)
            .filter(|gcc| major.is_none_or(|major| gcc.version[0] == major))
            .max_by_key(|gcc| (!gcc.cxx_include_dirs.is_empty(), gcc.version.clone(), gcc.dir.clone()))
    }

    /// `None` for a compiler with no GCC beside it, such as clang in a folder of its own. It is not run.
    fn of_compiler(name: &Path) -> Result<Option<Self>, String> {
        let search_path = std::env::var_os("PATH").filter(|_| name.components().count() == 1);
        let on_path = search_path.iter().flat_map(std::env::split_paths).map(|dir| dir.join(name));
        let path = on_path.chain([name.to_owned()]).find_map(|path| path.canonicalize().ok());
        let path = path.ok_or_else(|| format!("cannot find the host compiler '{}'", name.display()))?;
        let major = name_of(&path).rsplit_once('-').filter(|(tool, _)| !tool.contains("clang"));
        let prefix = path.ancestors().nth(if path.is_dir() { 1 } else { 2 });
        Ok(prefix.and_then(|prefix| Self::newest(prefix, major.and_then(|(_, number)| number.parse().ok()))))
    }

    fn at(dir: PathBuf) -> Option<Self> {
        let (triple, name, prefix) = (name_of(dir.parent()?), name_of(&dir), dir.ancestors().nth(4)?);
        let version = name.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        if !dir.join("crtbeginS.o").is_file() {
            return None;
        }
        let include = prefix.join("include");
        let bases = [
            include.join("c++").join(name),
            dir.join("include/c++"),
            prefix.join(triple).join("include/c++").join(name),
        ];
        let mut cxx_include_dirs = Vec::new();
        if let Some(base) = bases.iter().find(|base| base.join("cstddef").is_file()) {
            // Debian keeps the target's own headers in the first place, others in the second.
            let targets = [include.join(triple).join("c++").join(name), base.join(triple)];
            cxx_include_dirs.push(base.clone());
            cxx_include_dirs.extend(existing(targets.into_iter().chain([base.join("backward")])));
        }
        Some(Self { prefix: prefix.to_owned(), dir, version, cxx_include_dirs })
    }
}

/// Whether a target triple is this machine's, rather than a cross compiler's.
fn is_native(triple: &str) -> bool {
    triple.starts_with("x86_64-") && (triple.ends_with("-linux") || triple.ends_with("-linux-gnu"))
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn entries(dir: &Path) -> Vec<PathBuf> {
    dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn existing(dirs: impl IntoIterator<Item = PathBuf>) -> impl Iterator<Item = PathBuf> {
    dirs.into_iter().filter(|dir| dir.is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The C++ include folders of a system that has these files, or the error.
    fn cxx_dirs(files: &[&str]) -> String {
        let root = tempfile::tempdir().unwrap();
        for file in files {
            let path = root.path().join("usr").join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let relative =
            |dir: &PathBuf| dir.strip_prefix(root.path().join("usr")).unwrap().display().to_string();
        let dirs = System::new(root.path(), Gcc::newest(&root.path().join("usr"), None)).include_dirs(true);
        dirs.map_or_else(|error| error, |dirs| dirs.iter().map(relative).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn debian_picks_the_newest_gcc_with_a_cxx_library() {
        let dirs = cxx_dirs(&[
            "lib/gcc/x86_64-linux-gnu/9/crtbeginS.o",
            "lib/gcc/x86_64-linux-gnu/12/crtbeginS.o",
            "lib/gcc/x86_64-linux-gnu/14/crtbeginS.o",
            "lib/gcc/x86_64-w64-mingw32/15/crtbeginS.o",
            "include/c++/9/cstddef",
            "include/c++/12/cstddef",
            "include/c++/15/cstddef",
            "include/x86_64-linux-gnu/c++/12/bits/c++config.h",
            "include/stdio.h",
        ]);
        assert_eq!(dirs, "include/c++/12 include/x86_64-linux-gnu/c++/12 include/x86_64-linux-gnu include");
    }

    #[test]
    fn fedora_and_arch_keep_the_target_inside_the_version() {
        for (triple, version) in [("x86_64-redhat-linux", "14"), ("x86_64-pc-linux-gnu", "14.2.1")] {
            let dirs = cxx_dirs(&[
                &format!("lib/gcc/{triple}/{version}/crtbeginS.o"),
                &format!("include/c++/{version}/cstddef"),
                &format!("include/c++/{version}/{triple}/bits/c++config.h"),
                "include/stdio.h",
            ]);
            assert_eq!(dirs, format!("include/c++/{version} include/c++/{version}/{triple} include"));
        }
    }

    #[test]
    fn conda_keeps_the_headers_with_the_libraries() {
        let dir = "lib/gcc/x86_64-conda-linux-gnu/15.3.0";
        let [start, header] = ["crtbeginS.o", "include/c++/cstddef"].map(|file| format!("{dir}/{file}"));
        assert_eq!(cxx_dirs(&[&start, &header, "include/stdio.h"]), format!("{dir}/include/c++ include"));
    }

    #[test]
    fn a_missing_piece_names_its_package() {
        assert!(cxx_dirs(&["include/stdio.h"]).contains("install g++"));
        let without_libc = ["lib/gcc/x86_64-linux-gnu/12/crtbeginS.o", "include/c++/12/cstddef"];
        assert!(cxx_dirs(&without_libc).contains("install libc6-dev"));
    }
}
