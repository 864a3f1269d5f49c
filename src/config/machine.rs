//! What the machine, or the container, has to offer.

use sysinfo::{MemoryRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// The number of CPUs that this process may use. A container's quota is rounded down.
pub fn cpus() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The bytes of memory that this process may use: the machine's memory, or the limit of a control
/// group if that is lower.
pub fn memory() -> u64 {
    const IF_UNKNOWN: u64 = 1 << 30;
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let Ok(mut system) = System::new_with_specifics(ram) else { return IF_UNKNOWN };
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
        system.process(pid)?.cgroup_limits()
    });
    let mut limits = vec![system.total_memory()];
    for group in [own_group, system.cgroup_limits()].into_iter().flatten() {
        limits.push(group.total_memory);
    }
    limits.into_iter().filter(|&bytes| bytes > 0).min().unwrap_or(IF_UNKNOWN)
}

/// Raises the soft limit on open files as far as is allowed, and returns the new limit.
pub fn raise_open_file_limit() -> usize {
    rlimit::increase_nofile_limit(1 << 20).unwrap_or(1024) as usize
}
