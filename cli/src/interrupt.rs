//! Puts off Ctrl-C and `kill` while a temporary file exists, so that none is left behind.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

struct Handlers {
    /// Whether a signal ends the process at once, as it does by default.
    are_fatal: Arc<AtomicBool>,
    /// The last signal that came, or 0.
    pending: Arc<AtomicUsize>,
}

static HANDLERS: LazyLock<Mutex<Handlers>> = LazyLock::new(|| {
    let (are_fatal, pending) = (Arc::new(AtomicBool::new(true)), Arc::default());
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, Arc::clone(&pending), signal as usize)
            .and_then(|_| flag::register_conditional_default(signal, Arc::clone(&are_fatal)))
            .expect("these signals can be handled");
    }
    Mutex::new(Handlers { are_fatal, pending })
});

/// Does some brief work to its end. A signal that comes meanwhile ends the process after it.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    let handlers = HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
    handlers.are_fatal.store(false, SeqCst);
    let result = work();
    handlers.are_fatal.store(true, SeqCst);
    if let signal @ 1.. = handlers.pending.load(SeqCst) {
        low_level::emulate_default_handler(signal as i32).expect("it is one of the two");
    }
    result
}
