//! The handle through which the screen gives orders to the thread that runs its pattern, and sees how far that is.
//!
//! The lock between them is never held during work, so the screen never waits.

mod worker;

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use life::{BigInt, BigUint, Pattern};
use tokio::sync::Notify;

use super::Shelf;
use super::allowance::Allowance;
use super::speed::Speed;
use super::timeline::{Moment, Timeline};
use worker::Worker;

/// Orders beyond these are dropped: only a held key or a paste gives so many.
const MOST_ORDERS: usize = 1024;

pub enum Order {
    /// Only ends the work in hand.
    Stop,
    Step(Speed),
    Back(Speed),
    GoTo(BigUint),
    Paint([BigInt; 2], Option<bool>),
    Save(Arc<dyn Shelf>, String),
}

/// What the screen shows.
#[derive(Clone)]
pub struct State {
    pub moment: Arc<Moment>,
    pub is_running: bool,
    pub speed: Speed,
    /// Generations a second, once that has been measured.
    pub rate: Option<f64>,
    pub engine: Option<&'static str>,
    /// The generation reached and the goal, during long work.
    pub progress: Option<(BigUint, BigUint)>,
    /// Good or bad news of the last order.
    pub notice: Option<Result<String, String>>,
    pub has_unsaved_drawing: bool,
}

struct Desk {
    state: State,
    orders: VecDeque<Order>,
    /// Time that the screen has spent on this pattern, which counts against the allowance too.
    drawing_time: Duration,
    is_closed: bool,
}

struct Shared {
    desk: Mutex<Desk>,
    for_worker: Condvar,
    for_screen: Notify,
}

impl Shared {
    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tell_screen(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.desk().state);
        self.for_screen.notify_one();
    }
}

/// The thread ends soon after this is dropped.
pub struct Simulation(Arc<Shared>);

impl Simulation {
    /// Starts running at once, and pauses at generation `last`.
    pub fn start(pattern: &Pattern, last: Option<BigUint>, allowance: Allowance) -> io::Result<Simulation> {
        let timeline = Timeline::new(pattern, allowance.limits, allowance.history_bytes);
        let state = State {
            moment: Arc::new(timeline.present().clone()),
            is_running: last != Some(BigUint::ZERO),
            speed: Speed::USUAL,
            rate: None,
            engine: None,
            progress: None,
            notice: None,
            has_unsaved_drawing: false,
        };
        let desk = Mutex::new(Desk { state, orders: VecDeque::new(), drawing_time: Duration::ZERO, is_closed: false });
        let shared = Arc::new(Shared { desk, for_worker: Condvar::new(), for_screen: Notify::new() });
        let worker = Worker::new(shared.clone(), timeline, last, allowance);
        std::thread::Builder::new().name("life".into()).spawn(move || worker.run())?;
        Ok(Simulation(shared))
    }

    pub fn state(&self) -> State {
        self.0.desk().state.clone()
    }

    /// Returns when the state may have changed.
    pub async fn news(&self) {
        self.0.for_screen.notified().await;
    }

    pub fn order(&self, order: Order) {
        let mut desk = self.0.desk();
        if desk.orders.len() < MOST_ORDERS {
            desk.orders.push_back(order);
        }
        self.0.for_worker.notify_one();
    }

    pub fn set_pace(&self, is_running: bool, speed: Speed) {
        let state = &mut self.0.desk().state;
        if (state.is_running, state.speed) != (is_running, speed) {
            (state.is_running, state.speed, state.rate) = (is_running, speed, None);
            self.0.for_worker.notify_one();
        }
    }

    pub fn set_notice(&self, notice: Option<Result<String, String>>) {
        self.0.desk().state.notice = notice;
    }

    pub fn charge(&self, drawing_time: Duration) {
        self.0.desk().drawing_time += drawing_time;
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.0.desk().is_closed = true;
        self.0.for_worker.notify_one();
    }
}
