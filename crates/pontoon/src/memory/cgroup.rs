//! Finds the memory limits of the control groups that hold this process, which is how containers set them.

use std::fs::read_to_string;
use std::path::Path;

/// One group's limit, and what is left of it.
pub(super) struct Limit {
    pub total: usize,
    pub available: usize,
}

/// What one version of cgroups calls things.
struct Version {
    file_system: &'static str,
    /// Version 2 has a single hierarchy, which names no controller.
    controller: &'static str,
    limit_file: &'static str,
    usage_file: &'static str,
    idle_cache_key: &'static str,
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: "memory",
        limit_file: "memory.limit_in_bytes",
        usage_file: "memory.usage_in_bytes",
        idle_cache_key: "total_inactive_file",
    },
    Version {
        file_system: "cgroup2",
        controller: "",
        limit_file: "memory.max",
        usage_file: "memory.current",
        idle_cache_key: "inactive_file",
    },
];

/// The limits of the process's group and its visible ancestors. A file that cannot be read sets none.
pub(super) fn limits(root: &Path) -> Vec<Limit> {
    let read = |name| read_to_string(root.join(name)).unwrap_or_default();
    let (groups, mounts) = (read("proc/self/cgroup"), read("proc/self/mountinfo"));
    let mut limits = Vec::new();
    for version in &VERSIONS {
        let Some(group) = groups.lines().find_map(|line| version.group(line)) else { continue };
        for (subtree, mount_point) in mounts.lines().filter_map(|line| version.mount(line)) {
            let Ok(inside) = Path::new(group).strip_prefix(subtree) else { continue };
            let top = root.join(mount_point.trim_start_matches('/'));
            limits.extend(inside.ancestors().filter_map(|level| version.limit(&top.join(level))));
        }
    }
    limits
}

impl Version {
    /// The path in a line of the form `id:controllers:path`.
    fn group<'a>(&self, line: &'a str) -> Option<&'a str> {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        controllers.split(',').any(|name| name == self.controller).then_some(path)
    }

    /// From a line of `mountinfo`: which part of the hierarchy is mounted, and where.
    fn mount(&self, line: &str) -> Option<(String, String)> {
        let (place, source) = line.split_once(" - ")?;
        let mut source = source.split(' ');
        let (file_system, options) = (source.next()?, source.nth(1)?);
        let has_memory = self.controller.is_empty() || options.split(',').any(|name| name == self.controller);
        if file_system != self.file_system || !has_memory {
            return None;
        }
        let mut paths =
            place.split(' ').skip(3).map(|path| path.replace(r"\040", " ").replace(r"\134", r"\"));
        Some((paths.next()?, paths.next()?))
    }

    fn limit(&self, group: &Path) -> Option<Limit> {
        let read = |name| read_to_string(group.join(name)).ok();
        let number = |name| read(name)?.trim().parse::<usize>().ok();
        let total = number(self.limit_file)?;
        // The kernel drops idle file cache before it refuses memory.
        let idle = read("memory.stat").and_then(|table| figure(&table, self.idle_cache_key)).unwrap_or(0);
        let used = number(self.usage_file).unwrap_or(0).saturating_sub(idle);
        Some(Limit { total, available: total.saturating_sub(used) })
    }
}

/// The number after `key` in a kernel table with one figure a line.
pub(super) fn figure(table: &str, key: &str) -> Option<usize> {
    table.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        if words.next()? == key { words.next()?.parse().ok() } else { None }
    })
}
