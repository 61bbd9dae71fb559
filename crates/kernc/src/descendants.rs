//! Ends every process that a watched program has started, even one that has left its session.
//!
//! A process group would do less, and would cut the program off from the terminal.

use std::mem::MaybeUninit;
use std::sync::OnceLock;

/// The children that a shell left to this process, such as the reader in `2> >(tee log)`.
static SPARED: OnceLock<Vec<i32>> = OnceLock::new();

/// From now on, a descendant whose parent ends becomes a child of this process.
pub fn adopt() {
    // The first process of a container is left everyone's orphans.
    if std::process::id() == 1 {
        return;
    }
    SPARED.get_or_init(|| {
        // SAFETY: the call takes no pointers.
        unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
        children()
    });
}

/// Kills those since [`adopt`], a generation at a time, and waits for them.
pub fn end_all() {
    let Some(spared) = SPARED.get() else { return };
    // SAFETY: the calls take no pointers but null, and a child's id is not reused before it is waited for.
    let end = |&id: &i32| unsafe {
        libc::kill(id, libc::SIGKILL) == 0 && libc::waitpid(id, std::ptr::null_mut(), 0) == id
    };
    while children().into_iter().filter(|id| !spared.contains(id)).filter(end).count() > 0 {}
}

fn children() -> Vec<i32> {
    let mut info = MaybeUninit::zeroed();
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: `info` is a local. It fails if there is no child, which saves reading all of /proc.
    if unsafe { libc::waitid(libc::P_ALL, 0, info.as_mut_ptr(), options) } != 0 {
        return Vec::new();
    }
    let child = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        // The name, in parentheses, is followed by the state and the parent.
        let parent: u32 =
            String::from_utf8_lossy(&stat).rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()?;
        (parent == std::process::id()).then_some(id)
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}
