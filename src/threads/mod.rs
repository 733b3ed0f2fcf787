//! Spreads independent work over the cores. The results keep their order, so no output depends on the threads.

use std::error::Error;
use std::hint::black_box;
use std::sync::LazyLock;

use rayon::prelude::*;

/// False if the system refuses to start threads, which would make rayon panic. The error for a pool that runs already
/// has no source.
static HAS_THREADS: LazyLock<bool> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().build_global().err().is_none_or(|error| error.source().is_none()));

/// How often the threads of one [`map`] call [`widen_heap`].
const WIDENINGS: usize = 64;

/// glibc grows a thread's heap page by page, with a system call for each: a tenth of a large run. A large block grows it
/// in one call, and costs no memory since it is never touched.
fn widen_heap() {
    let _ = black_box(&mut Vec::<u8>::new()).try_reserve_exact(8 << 20);
}

/// Fewer than `worth_threads` items are worked on by the calling thread, and start no other.
pub(crate) fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    worth_threads: usize,
    work: impl Fn(&'a T) -> R + Sync + Send,
) -> Vec<R> {
    if items.len() >= worth_threads && *HAS_THREADS {
        let stride = items.len().div_ceil(WIDENINGS);
        let work = |(index, item): (usize, _)| {
            if index.is_multiple_of(stride) {
                widen_heap();
            }
            work(item)
        };
        items.par_iter().enumerate().map(work).collect()
    } else {
        items.iter().map(work).collect()
    }
}

/// Does two jobs at once if that is worth a thread, and otherwise one after the other.
pub(crate) fn join<A: Send, B: Send>(
    is_worth_threads: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_worth_threads && *HAS_THREADS { rayon::join(first, second) } else { (first(), second()) }
}
