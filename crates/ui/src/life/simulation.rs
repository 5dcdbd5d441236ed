//! The thread that runs a pattern, and the handle through which the screen gives it orders and sees how far it is.
//!
//! The lock between them is never held during work, so the screen never waits.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use life::{BigInt, BigUint, Pattern};
use num_traits::ToPrimitive;
use tokio::sync::Notify;

use super::Shelf;
use super::allowance::Allowance;
use super::timeline::{Moment, Timeline};

/// Orders beyond these are dropped: only a held key or a paste gives so many.
const MOST_ORDERS: usize = 1024;
/// Work that takes longer shows its progress, and gives way to the next order.
const BRIEF: Duration = Duration::from_millis(100);

/// Slow speeds are frames a second, of one generation each. Faster ones double the generations in a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Speed(usize);

impl Speed {
    const FRAME_RATES: [u32; 5] = [1, 2, 5, 10, 20];
    const FASTEST: usize = Self::FRAME_RATES.len() - 1 + 256;
    const USUAL: Speed = Speed(3);

    pub fn changed(self, by: isize) -> Speed {
        Speed(self.0.saturating_add_signed(by).min(Self::FASTEST))
    }

    pub fn frames_a_second(self) -> u32 {
        Self::FRAME_RATES[self.0.min(Self::FRAME_RATES.len() - 1)]
    }

    /// A frame has 2 to this power generations.
    pub fn exponent(self) -> usize {
        self.0.saturating_sub(Self::FRAME_RATES.len() - 1)
    }

    fn stride(self) -> BigUint {
        BigUint::from(1u8) << self.exponent()
    }
}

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
        let pacer = Pacer { shared: shared.clone(), allowance, working_since: Instant::now() };
        let worker = Worker {
            shared: shared.clone(),
            timeline,
            last,
            pacer,
            frame_began: Instant::now(),
            frames: VecDeque::new(),
        };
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

/// Keeps the worker to its allowance.
struct Pacer {
    shared: Arc<Shared>,
    allowance: Allowance,
    working_since: Instant,
}

impl Pacer {
    /// Only closing cuts the rest short, so that no flood of keys can buy more time.
    fn rest(&mut self) {
        let mut desk = self.shared.desk();
        let rest = self.allowance.rest_after(self.working_since.elapsed() + std::mem::take(&mut desk.drawing_time));
        drop(self.shared.for_worker.wait_timeout_while(desk, rest, |desk| !desk.is_closed));
        self.working_since = Instant::now();
    }
}

struct Worker {
    shared: Arc<Shared>,
    timeline: Timeline,
    last: Option<BigUint>,
    pacer: Pacer,
    frame_began: Instant,
    /// When the frames of about the last second were ready, and their generations.
    frames: VecDeque<(Instant, BigUint)>,
}

enum Task {
    Order(Order),
    Frame(Speed),
}

impl Worker {
    fn run(mut self) {
        while let Some(task) = self.next_task() {
            self.pacer.working_since = Instant::now();
            let outcome = match task {
                Task::Order(order) => self.obey(order),
                Task::Frame(speed) => self.frame(speed),
            };
            let (moment, engine) = (Arc::new(self.timeline.present().clone()), self.timeline.engine());
            self.shared.tell_screen(|state| {
                (state.moment, state.engine, state.progress) = (moment, engine, None);
                if let Err(problem) = outcome {
                    (state.notice, state.is_running) = (Some(Err(problem.to_string())), false);
                }
            });
            self.pacer.rest();
        }
    }

    /// Sleeps until there is something to do. None when the screen has gone.
    fn next_task(&mut self) -> Option<Task> {
        let mut desk = self.shared.desk();
        while !desk.is_closed {
            if let Some(order) = desk.orders.pop_front() {
                self.frames.clear();
                return Some(Task::Order(order));
            }
            let due = self.frame_began + Duration::from_secs(1) / desk.state.speed.frames_a_second();
            desk = if !desk.state.is_running || self.timeline.present().is_final() {
                self.shared.for_worker.wait(desk).unwrap_or_else(PoisonError::into_inner)
            } else if let Some(wait) = due.checked_duration_since(Instant::now()) {
                self.shared.for_worker.wait_timeout(desk, wait).unwrap_or_else(PoisonError::into_inner).0
            } else {
                return Some(Task::Frame(desk.state.speed));
            };
        }
        None
    }

    fn obey(&mut self, order: Order) -> Result<(), life::Error> {
        let now = self.timeline.present().generation.clone();
        match order {
            Order::Stop => Ok(()),
            Order::Step(speed) => self.go_to(now + speed.stride(), |_| true),
            Order::Back(speed) => self.go_to(&now - speed.stride().min(now.clone()), |_| true),
            Order::GoTo(goal) => {
                let outcome = self.go_to(goal, |_| true);
                // Time to see where it has got to.
                self.frame_began = Instant::now();
                outcome
            }
            Order::Paint(cell, alive) => {
                self.timeline.paint(&cell, alive)?;
                self.shared.desk().state.has_unsaved_drawing = true;
                Ok(())
            }
            Order::Save(shelf, name) => {
                let notice = shelf.save(&name, &self.timeline.present().pattern);
                let state = &mut self.shared.desk().state;
                state.has_unsaved_drawing &= notice.is_err();
                state.notice = Some(notice);
                Ok(())
            }
        }
    }

    fn frame(&mut self, speed: Speed) -> Result<(), life::Error> {
        self.frame_began = Instant::now();
        let now = self.timeline.present().generation.clone();
        let last = self.last.clone().filter(|last| now < *last);
        let goal = last.iter().fold(now + speed.stride(), |goal, last| goal.min(last.clone()));
        self.go_to(goal, |state| state.speed == speed)?;

        let (ready, reached) = (Instant::now(), self.timeline.present().generation.clone());
        let state = &mut self.shared.desk().state;
        state.is_running &= last.as_ref() != Some(&reached);
        if state.rate.is_none() && self.frames.len() > 1 {
            self.frames.clear();
        }
        while self.frames.len() > 1 && ready - self.frames[0].0 > Duration::from_secs(1) {
            self.frames.pop_front();
        }
        let rate = |(then, generation): &(Instant, BigUint)| {
            Some((&reached - generation).to_f64()? / (ready - *then).as_secs_f64())
        };
        state.rate = self.frames.front().and_then(rate).or(state.rate);
        self.frames.push_back((ready, reached));
        Ok(())
    }

    /// Long work stops for a new order, or when it is no longer `wanted`.
    fn go_to(&mut self, goal: BigUint, wanted: impl Fn(&State) -> bool) -> Result<(), life::Error> {
        let mut next_look = Instant::now() + BRIEF;
        let mut goes_on = true;
        self.timeline.go_to(&goal, |reached| {
            if self.pacer.working_since.elapsed() > BRIEF / 10 {
                self.pacer.rest();
            }
            if goes_on && Instant::now() >= next_look {
                next_look = Instant::now() + BRIEF / 2;
                self.shared.tell_screen(|state| state.progress = Some((reached.clone(), goal.clone())));
                let desk = self.shared.desk();
                goes_on = desk.orders.is_empty() && !desk.is_closed && wanted(&desk.state);
            }
            goes_on
        })
    }
}
