//! The async runtime, started only by the commands that need one, and the signals that stop them.

use anyhow::Context;
use tokio::runtime::Builder;
use tokio::signal::unix::{Signal, SignalKind, signal};

pub fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let alone = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    run(if alone { Builder::new_current_thread() } else { Builder::new_multi_thread() }, work)
}

/// Leaves the other cores to other processes.
pub fn block_on_one_thread<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    run(Builder::new_current_thread(), work)
}

fn run<T>(mut builder: Builder, work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = builder.enable_all().build().context("cannot start the runtime")?;
    let outcome = runtime.block_on(work);
    // A read of standard input cannot be called off, and must not keep the process alive.
    runtime.shutdown_background();
    outcome
}

/// Catches SIGINT and SIGTERM from now on. The future ends at the first.
pub fn stop_signal() -> anyhow::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Catches SIGHUP from now on.
pub fn reload_signals() -> anyhow::Result<Signal> {
    Ok(signal(SignalKind::hangup())?)
}
