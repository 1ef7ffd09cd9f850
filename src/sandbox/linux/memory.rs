//! How much memory is really there for new processes.

use std::fs;
use std::path::Path;

/// The least of what the machine has available and what each enclosing cgroup has left.
pub fn available_memory() -> Option<u64> {
    let figure = |text: &str, key: &str| {
        text.lines()
            .find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse::<u64>().ok())
    };
    let read = |path: &Path, key: &str| figure(&fs::read_to_string(path).ok()?, key);
    let mut available = read(Path::new("/proc/meminfo"), "MemAvailable:")? << 10;
    for line in fs::read_to_string("/proc/self/cgroup").unwrap_or_default().lines() {
        // Page cache counts towards a cgroup's usage but gives way, so only the rest is taken off.
        let (root, group, limit, used) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            ["0", "", group] => ("/sys/fs/cgroup", group, "memory.max", "anon "),
            [_, "memory", group] => {
                ("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes", "total_rss ")
            }
            _ => continue,
        };
        for folder in Path::new(group.trim_start_matches('/'))
            .ancestors()
            .map(|group| Path::new(root).join(group))
        {
            if let Some(limit) = read(&folder.join(limit), "") {
                available = available.min(
                    limit.saturating_sub(read(&folder.join("memory.stat"), used).unwrap_or(0)),
                );
            }
        }
    }
    Some(available)
}
