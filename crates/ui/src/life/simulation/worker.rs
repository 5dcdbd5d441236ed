//! The thread that runs a pattern: frames at the chosen speed, orders in between, and rests to keep to its allowance.

use std::collections::VecDeque;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use life::BigUint;
use num_traits::ToPrimitive;

use super::{Order, Shared, State};
use crate::life::allowance::Allowance;
use crate::life::speed::Speed;
use crate::life::timeline::Timeline;

/// Work that takes longer shows its progress, and gives way to the next order.
const BRIEF: Duration = Duration::from_millis(100);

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

pub(super) struct Worker {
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
    pub fn new(shared: Arc<Shared>, timeline: Timeline, last: Option<BigUint>, allowance: Allowance) -> Worker {
        let pacer = Pacer { shared: shared.clone(), allowance, working_since: Instant::now() };
        Worker { shared, timeline, last, pacer, frame_began: Instant::now(), frames: VecDeque::new() }
    }

    pub fn run(mut self) {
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
