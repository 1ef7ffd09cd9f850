//! What the cgroups around the judge leave of the machine's memory and cores.

use std::fs;
use std::path::{Path, PathBuf};

use procfs::{Current, FromRead, Meminfo, ProcessCGroup, ProcessCGroups};

/// The folders of every enclosing cgroup that has this controller, in either version.
fn folders(root: &Path, membership: &[ProcessCGroup], controller: &str) -> Vec<PathBuf> {
    let of_group = |group: &ProcessCGroup| {
        let root = match &group.controllers[..] {
            [] => root.to_owned(),
            names => root.join(names.iter().find(|&name| name == controller)?),
        };
        let groups = Path::new(group.pathname.trim_start_matches('/')).ancestors();
        Some(groups.map(|group| root.join(group)).collect::<Vec<_>>())
    };
    membership.iter().filter_map(of_group).flatten().collect()
}

fn own_folders(controller: &str) -> Vec<PathBuf> {
    let membership = ProcessCGroups::from_file("/proc/self/cgroup").map_or(Vec::new(), |all| all.0);
    folders(Path::new("/sys/fs/cgroup"), &membership, controller)
}

/// The number at this place after `key`, on the line that starts with it.
fn figure(path: &Path, key: &str, place: usize) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    text.lines()
        .find_map(|line| line.strip_prefix(key)?.split_whitespace().nth(place)?.parse().ok())
}

/// The least of what the machine has available and what each enclosing cgroup has left.
pub fn available_memory() -> Option<u64> {
    let machine = Meminfo::current().ok()?.mem_available?;
    let left = |folder: PathBuf| {
        // Page cache counts towards a cgroup's usage but gives way, so only the rest is taken off.
        let versions = [("memory.max", "anon "), ("memory.limit_in_bytes", "total_rss ")];
        versions.into_iter().find_map(|(limit, used)| {
            let used = figure(&folder.join("memory.stat"), used, 0).unwrap_or(0);
            Some(figure(&folder.join(limit), "", 0)?.saturating_sub(used))
        })
    };
    Some(own_folders("memory").into_iter().filter_map(left).fold(machine, u64::min))
}

/// Gives the tightest quota, in cores.
pub fn cpu_quota() -> Option<f64> {
    quota_of(&own_folders("cpu"))
}

fn quota_of(folders: &[PathBuf]) -> Option<f64> {
    let quota = |folder: &PathBuf| {
        let read = |name, place| figure(&folder.join(name), "", place);
        let second_version = read("cpu.max", 0).zip(read("cpu.max", 1));
        let first_version = || read("cpu.cfs_quota_us", 0).zip(read("cpu.cfs_period_us", 0));
        second_version.or_else(first_version).map(|(quota, period)| quota as f64 / period as f64)
    };
    folders.iter().filter_map(quota).reduce(f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_quota_is_found_in_either_version_and_in_any_parent() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("free/cpu.max", "max 100000"),
            ("pod/cpu.max", "50000 100000"),
            ("pod/job/cpu.max", "200000 100000"),
            ("cpu/free/cpu.cfs_quota_us", "-1"),
            ("cpu/free/cpu.cfs_period_us", "100000"),
            ("cpu/job/cpu.cfs_quota_us", "150000"),
            ("cpu/job/cpu.cfs_period_us", "100000"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        for (membership, quota) in [
            ("0::/free", None),
            ("0::/pod/job", Some(0.5)),
            ("3:cpuset:/job\n2:cpu,cpuacct:/free", None),
            ("2:cpu,cpuacct:/job\n0::/", Some(1.5)),
        ] {
            let groups = ProcessCGroups::from_read(membership.as_bytes()).unwrap().0;
            assert_eq!(quota_of(&folders(root.path(), &groups, "cpu")), quota, "{membership}");
        }
    }
}
