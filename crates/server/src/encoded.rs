//! An answer that is encoded already, in parts that are shared with others.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use protocol::{Reply, RequestId, write_answer};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::Instant;

/// An answer is copied out this many bytes at a time, so that a client who does not read ties up no more.
const CHUNK: usize = 32 * 1024;

/// With their share of the budget.
type CountedBytes = (Box<[u8]>, Option<OwnedSemaphorePermit>);

/// Its bytes can be discarded while answers still refer to it.
pub(crate) struct Part {
    size: usize,
    bytes: Mutex<Option<CountedBytes>>,
    used_at: Mutex<Instant>,
}

impl Part {
    pub fn new(bytes: Vec<u8>, permit: Option<OwnedSemaphorePermit>) -> Arc<Part> {
        Arc::new(Part { size: bytes.len(), bytes: Some((bytes.into(), permit)).into(), used_at: Instant::now().into() })
    }

    pub fn note_use(&self) {
        *self.used_at.lock() = Instant::now();
    }

    pub fn used_at(&self) -> Instant {
        *self.used_at.lock()
    }

    pub fn discard(&self) {
        *self.bytes.lock() = None;
    }
}

/// Each part, with how much of it has been taken.
pub struct Encoded(VecDeque<(Arc<Part>, usize)>);

impl From<Arc<Part>> for Encoded {
    fn from(whole: Arc<Part>) -> Encoded {
        Encoded([(whole, 0)].into())
    }
}

impl Encoded {
    /// A JSON object. `head` is its opening brace, and any fields of its own, each with its comma.
    pub(crate) fn object<const N: usize>(head: impl Into<Vec<u8>>, fields: [(&str, Arc<Part>); N]) -> Encoded {
        let mut parts = vec![Part::new(head.into(), None)];
        for (index, (name, value)) in fields.into_iter().enumerate() {
            parts.extend([Part::new(format!("{}\"{name}\":", if index > 0 { "," } else { "" }).into(), None), value]);
        }
        Encoded(parts.into_iter().chain([Part::new("}".into(), None)]).map(|part| (part, 0)).collect())
    }

    /// The message that answers the request `id` with this object's fields.
    pub fn into_answer(mut self, id: Option<RequestId>) -> Encoded {
        let mut envelope = Vec::new();
        write_answer(&mut envelope, id, &Ok(Reply::Done {}));
        envelope.pop();
        envelope.push(b',');
        self.0[0].1 += "{".len();
        self.0.push_front((Part::new(envelope, None), 0));
        self
    }

    /// Notes that its parts are in use, and returns whether they are all still there.
    pub(crate) fn note_use(&self) -> bool {
        self.0.iter().for_each(|(part, _)| part.note_use());
        self.0.iter().all(|(part, _)| part.bytes.lock().is_some())
    }

    /// The bytes that have yet to be taken.
    pub fn size(&self) -> usize {
        self.0.iter().map(|(part, taken)| part.size - taken).sum()
    }
}

/// Its chunks. After an error the rest is gone, and the connection has to end.
impl Iterator for Encoded {
    type Item = io::Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.note_use();
        let mut chunk = Vec::new();
        while let Some((part, taken)) = self.0.pop_front() {
            let Some((bytes, _)) = &*part.bytes.lock() else { return Some(Err(io::ErrorKind::TimedOut.into())) };
            let end = part.size.min(taken + CHUNK - chunk.len());
            chunk.extend_from_slice(&bytes[taken..end]);
            if end < part.size {
                self.0.push_front((part.clone(), end));
                break;
            }
        }
        (!chunk.is_empty()).then_some(Ok(chunk))
    }
}
