//! A timer that may not be set.

use tokio::time::{Instant, sleep_until};

/// Never returns for None.
pub async fn wait_until(due: Option<Instant>) {
    match due {
        Some(due) => sleep_until(due).await,
        None => std::future::pending().await,
    }
}
