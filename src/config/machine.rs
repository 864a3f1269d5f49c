//! What the machine, or the container, has to offer.

use sysinfo::{MemoryRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// The CPUs that this process may use. A container's quota is rounded down.
pub fn cpus() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// In bytes: the least of the machine's memory and the limits of this process's control group.
pub fn memory() -> u64 {
    const IF_UNKNOWN: u64 = 1 << 30;
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let Ok(mut system) = System::new_with_specifics(ram) else { return IF_UNKNOWN };
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
        system.process(pid)?.cgroup_limits()
    });
    let groups =
        [own_group, system.cgroup_limits()].into_iter().flatten().map(|group| group.total_memory);
    groups.chain([system.total_memory()]).filter(|&bytes| bytes > 0).min().unwrap_or(IF_UNKNOWN)
}

/// Raises the soft limit as far as is allowed, and returns it.
pub fn raise_open_file_limit() -> usize {
    rlimit::increase_nofile_limit(1 << 20).unwrap_or(1024) as usize
}
