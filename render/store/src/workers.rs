//! Long jobs on a fixed number of threads.

use std::sync::{
    Mutex, MutexGuard, PoisonError,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

/// The cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Locks a mutex whose data stays sound if a holder panics.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Maps `jobs` in order on at most `threads` threads, each with its own `state`, and starts none after an error.
///
/// Rayon would start further jobs whenever one blocks on a nested pool, and each job here holds an encoder or a
/// model's activations, so the number in flight has to be a promise.
pub fn in_parallel<J: Sync, S, T: Send, E: Send>(
    jobs: &[J],
    threads: usize,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &J) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let (next, failed, results) = (AtomicUsize::new(0), AtomicBool::new(false), Mutex::new(Vec::new()));
    let worker = || {
        let mut state = state();
        while !failed.load(Relaxed) {
            let index = next.fetch_add(1, Relaxed);
            let Some(job) = jobs.get(index) else { break };
            let result = work(&mut state, job);
            failed.fetch_or(result.is_err(), Relaxed);
            locked(&results).push((index, result));
        }
    };
    std::thread::scope(|scope| {
        (1..threads.min(jobs.len())).for_each(|_| drop(scope.spawn(worker)));
        worker();
    });
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
