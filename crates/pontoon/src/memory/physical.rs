//! Physical memory, as Linux reports it.

use std::path::Path;

use super::{MemoryError, cgroup};
use crate::Result;

/// The process's resident memory, less what it shares with others, such as mapped libraries.
pub fn physical_bytes() -> Result<usize> {
    measure(Path::new("/proc/self/statm"), |statm| {
        let mut pages = statm.split_whitespace().skip(1).map(|field| field.parse::<usize>().ok());
        let (resident, shared) = (pages.next()??, pages.next()??);
        Some(resident.saturating_sub(shared).saturating_mul(page_size()))
    })
}

/// The machine's memory, or the container's limit if that is less.
pub fn total_physical_bytes() -> Result<usize> {
    total_under(Path::new("/"))
}

/// The memory that can be had without swapping, or what is left of the container's limit if that is less.
pub fn available_physical_bytes() -> Result<usize> {
    available_under(Path::new("/"))
}

pub(super) fn page_size() -> usize {
    // SAFETY: `sysconf` takes no pointer, and POSIX requires it to know this name.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

fn total_under(root: &Path) -> Result<usize> {
    Ok(cgroup::limits(root).iter().map(|limit| limit.total).fold(meminfo(root, "MemTotal:")?, usize::min))
}

fn available_under(root: &Path) -> Result<usize> {
    let machine = meminfo(root, "MemAvailable:")?;
    Ok(cgroup::limits(root).iter().map(|limit| limit.available).fold(machine, usize::min))
}

fn meminfo(root: &Path, key: &str) -> Result<usize> {
    measure(&root.join("proc/meminfo"), |table| Some(cgroup::figure(table, key)?.saturating_mul(1024)))
}

fn measure(file: &Path, parse: impl FnOnce(&str) -> Option<usize>) -> Result<usize> {
    let failure = |cause: &str| MemoryError::Unmeasurable { reason: format!("{}: {cause}", file.display()) };
    let text = std::fs::read_to_string(file).map_err(|error| failure(&error.to_string()))?;
    Ok(parse(&text).ok_or_else(|| failure("the figure is missing or malformed"))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MEMINFO: (&str, &str) =
        ("proc/meminfo", "MemTotal: 1000 kB\nMemFree: 1 kB\nMemAvailable: 600 kB\n");
    const V2_MOUNT: (&str, &str) =
        ("proc/self/mountinfo", "30 25 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");

    fn total_and_available(files: &[(&str, &str)]) -> Result<(usize, usize)> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        Ok((total_under(root.path())?, available_under(root.path())?))
    }

    #[test]
    fn without_a_limit_the_machine_counts() {
        assert_eq!(total_and_available(&[MEMINFO]).unwrap(), (1_024_000, 614_400));
        let unlimited =
            [MEMINFO, V2_MOUNT, ("proc/self/cgroup", "0::/\n"), ("sys/fs/cgroup/memory.max", "max\n")];
        assert_eq!(total_and_available(&unlimited).unwrap(), (1_024_000, 614_400));
    }

    #[test]
    fn the_tightest_v2_ancestor_counts_and_idle_cache_is_available() {
        let files = [
            MEMINFO,
            V2_MOUNT,
            ("proc/self/cgroup", "0::/pod/job\n"),
            ("sys/fs/cgroup/pod/job/memory.max", "4000\n"),
            ("sys/fs/cgroup/pod/job/memory.current", "1000\n"),
            ("sys/fs/cgroup/pod/memory.max", "5000\n"),
            ("sys/fs/cgroup/pod/memory.current", "4500\n"),
            ("sys/fs/cgroup/pod/memory.stat", "active_file 7\ninactive_file 300\n"),
        ];
        assert_eq!(total_and_available(&files).unwrap(), (4000, 800));
    }

    #[test]
    fn a_v1_container_sees_its_own_group_at_the_mount_point() {
        let mounts = "31 25 0:27 /docker/a /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n\
                      32 25 0:28 /docker/a /sys/fs/cgroup/my\\040memory rw - cgroup cgroup rw,memory\n";
        let files = [
            MEMINFO,
            ("proc/self/mountinfo", mounts),
            ("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/a\n0::/\n"),
            ("sys/fs/cgroup/my memory/memory.limit_in_bytes", "9000\n"),
            ("sys/fs/cgroup/my memory/memory.usage_in_bytes", "2000\n"),
            ("sys/fs/cgroup/my memory/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n"),
        ];
        assert_eq!(total_and_available(&files).unwrap(), (9000, 7500));
    }

    #[test]
    fn a_missing_or_malformed_file_is_named() {
        for files in [&[][..], &[("proc/meminfo", "MemTotal: lots\n")]] {
            let message = total_and_available(files).unwrap_err().to_string();
            assert!(message.contains("proc/meminfo"), "{message}");
        }
    }
}
