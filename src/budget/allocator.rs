//! Making the process's size follow the memory budget.
//!
//! Left alone, glibc learns to keep freed blocks of up to 32 MiB, in an arena for each thread.
//! Other allocators are left as they are.

#![allow(unsafe_code)]

/// The size from which a block has pages of its own, and so grows without being copied. Smaller
/// blocks are reused, since fresh pages would cost a small request more than its job does.
pub const LARGE_BLOCK: usize = 4 << 20;

/// Sets glibc's allocator to keep little freed memory. Call this before any other thread exists.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn tune(max_memory: usize, cpus: usize) {
    // Each arena may keep 8 MiB at its top, so their number follows the budget.
    let arenas = cpus.min(max_memory >> 28).clamp(2, 64) as i32;
    for (parameter, value) in [
        (libc::M_MMAP_THRESHOLD, LARGE_BLOCK as i32),
        (libc::M_TRIM_THRESHOLD, 8 << 20),
        (libc::M_ARENA_MAX, arenas),
    ] {
        // SAFETY: mallopt takes two integers, and no other thread is allocating.
        unsafe { libc::mallopt(parameter, value) };
    }
}

/// Asks Linux for huge pages under a large block, as numpy does. Touching the small pages of an
/// array would take longer than all the work on it.
#[inline]
pub fn prefer_huge_pages<T>(block: &Vec<T>) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let bytes @ LARGE_BLOCK.. = block.capacity() * size_of::<T>() {
        // The range includes glibc's bookkeeping on both sides of the block. Advice for only a part
        // would split the mapping, which could then no longer grow in place.
        let before = block.as_ptr().addr() % rustix::param::page_size();
        let start = block.as_ptr().wrapping_byte_sub(before).cast_mut().cast();
        // SAFETY: this advice changes no byte. If it fails, the pages stay small.
        unsafe { libc::madvise(start, before + bytes + 16, libc::MADV_HUGEPAGE) };
    }
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    let _ = block;
}

/// Gives the system the free pages that lie between blocks in use.
pub fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: malloc_trim takes an integer, and works under the allocator's own locks.
    unsafe {
        libc::malloc_trim(0)
    };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn tune(_max_memory: usize, _cpus: usize) {}
