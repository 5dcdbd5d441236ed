//! The messages that wait for one connection.
//!
//! Whoever pushes never waits. A connection that falls too far behind is closed, so a slow reader slows no table.

use std::collections::{HashSet, VecDeque};
use std::future::poll_fn;
use std::task::{Poll, Waker};

use parking_lot::Mutex;
use protocol::{Push, limits};

/// An empty queue keeps room for this many, so that one burst does not make an idle connection dear.
const KEPT_ROOM: usize = 8;

#[derive(Default)]
pub(crate) struct Outbox(Mutex<Inner>);

#[derive(Default)]
struct Inner {
    queue: VecDeque<Push>,
    closed: bool,
    overflowed: bool,
    reader: Option<Waker>,
    mourner: Option<Waker>,
}

impl Outbox {
    pub fn push(&self, push: Push) {
        let mut inner = self.0.lock();
        if inner.closed {
            return;
        }
        if inner.queue.len() < limits::UNREAD {
            inner.queue.push_back(push);
            wake(&mut inner.reader);
        } else {
            (inner.queue, inner.overflowed) = (VecDeque::new(), true);
            inner.close();
        }
    }

    /// What is waiting can still be read.
    pub fn close(&self) {
        self.0.lock().close();
    }

    /// Closes with a last word for the person.
    pub fn dismiss(&self, why: &str) {
        self.push(Push::Notice { table: None, text: why.into() });
        self.close();
    }

    /// Drops the waiting states for which `stale` holds, given whether each is the last of its table.
    pub fn drop_states(&self, stale: impl Fn(bool) -> bool) {
        let queue = &mut self.0.lock().queue;
        let mut seen = HashSet::new();
        for index in (0..queue.len()).rev() {
            if matches!(&queue[index], Push::State(state) if stale(seen.insert(state.table))) {
                queue.remove(index);
            }
        }
    }

    pub fn is_closed(&self) -> bool {
        self.0.lock().closed
    }

    pub fn overflowed(&self) -> bool {
        self.0.lock().overflowed
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().queue.is_empty()
    }

    pub fn try_next(&self) -> Option<Push> {
        self.0.lock().pop()
    }

    /// None once the outbox is closed and empty.
    pub async fn next(&self) -> Option<Push> {
        poll_fn(|context| {
            let mut inner = self.0.lock();
            match inner.pop() {
                None if !inner.closed => {
                    inner.reader = Some(context.waker().clone());
                    Poll::Pending
                }
                push => Poll::Ready(push),
            }
        })
        .await
    }

    pub async fn closed(&self) {
        poll_fn(|context| {
            let mut inner = self.0.lock();
            inner.mourner = Some(context.waker().clone());
            if inner.closed { Poll::Ready(()) } else { Poll::Pending }
        })
        .await
    }
}

impl Inner {
    fn pop(&mut self) -> Option<Push> {
        let push = self.queue.pop_front();
        if push.is_none() {
            self.queue.shrink_to(KEPT_ROOM);
        }
        push
    }

    fn close(&mut self) {
        self.closed = true;
        wake(&mut self.reader);
        wake(&mut self.mourner);
    }
}

fn wake(waker: &mut Option<Waker>) {
    if let Some(waker) = waker.take() {
        waker.wake();
    }
}
