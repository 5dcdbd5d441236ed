//! Large answers: records, replays and seasons. Each is encoded once, off the I/O threads, for all who ask for it.

use std::collections::HashMap;
use std::error::Error;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use protocol::{Code, Refusal, SheetFormat};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::encoded::Part;
use crate::refusals::{busy, fault, unavailable};

/// Bytes of all documents together, in the cache or on their way to a client.
const BUDGET: usize = 48 << 20;
/// Documents up to this size are sent even when the budget is spent, and are not paced.
pub(crate) const SMALL: usize = 64 * 1024;
/// When the budget is spent, a large document of which nobody has read anything for this long may be discarded.
const STALLED: Duration = Duration::from_secs(2);
/// Work that has waited this long for its thread is dropped, since its answer would come too late.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum DocumentKind {
    Record,
    Frames,
    Standings,
    Winners,
    Round(usize),
    AllRounds,
    Sheet(SheetFormat),
    /// The same, as a JSON string.
    QuotedSheet(SheetFormat),
}

pub(crate) type Document = Shared<BoxFuture<'static, Result<Arc<Part>, Refusal>>>;
pub(crate) type Encoding = Result<Vec<u8>, Box<dyn Error + Send + Sync>>;

pub(crate) struct Documents {
    /// Each with the length of the journal that it was made from.
    cache: Mutex<HashMap<(Code, DocumentKind), (usize, Document)>>,
    budget: Arc<Semaphore>,
    /// Those that are not small, whoever holds them.
    large: Mutex<Vec<Weak<Part>>>,
    /// A thread for quick work and one for slow, so that a season's standings never wait behind long replays.
    workers: [Semaphore; 2],
}

impl Documents {
    pub fn new() -> Documents {
        let workers = [1, 1].map(Semaphore::new);
        Documents {
            cache: Mutex::default(),
            budget: Arc::new(Semaphore::new(BUDGET)),
            large: Mutex::default(),
            workers,
        }
    }

    /// Takes a `copy` and has it encoded, unless the document is there, or being made, for a journal of this `length`.
    /// The caller holds the journal's lock, so no two make the same one.
    pub fn get<T: Send + 'static>(
        self: &Arc<Self>,
        (code, length): (Code, usize),
        kind: DocumentKind,
        copy: impl FnOnce() -> T,
        encode: impl FnOnce(T) -> Encoding + Send + 'static,
    ) -> Document {
        if let Some((made_from, document)) = self.cache.lock().get(&(code, kind))
            && *made_from == length
            && !matches!(document.peek(), Some(Err(_)))
        {
            document.peek().into_iter().flatten().for_each(|part| part.note_use());
            return document.clone();
        }
        let (documents, copy) = (self.clone(), copy());
        let making = async move {
            use DocumentKind::{Record, Round, Standings, Winners};
            let is_slow = !matches!(kind, Record | Standings | Winners | Round(_));
            let damaged = |why| unavailable(store::Error::Damaged(format!("{code}: {why}")));
            documents.count(documents.work(is_slow, || encode(copy)).await?.map_err(damaged)?)
        };
        let document = making.boxed().shared();
        // Until somebody has awaited it, it does not count as finished, and so could never leave the cache.
        tokio::spawn(document.clone());
        self.cache.lock().insert((code, kind), (length, document.clone()));
        document
    }

    pub async fn work<T: Send + 'static>(
        &self,
        is_slow: bool,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let _worker = timeout(QUEUE_TIMEOUT, self.workers[usize::from(is_slow)].acquire()).await.map_err(|_| busy())?;
        tokio::task::spawn_blocking(work).await.map_err(|_| fault())
    }

    /// Forgets the documents that are finished.
    pub fn clear(&self) {
        self.cache.lock().retain(|_, (_, document)| document.peek().is_none());
    }

    /// The bytes count against the budget for as long as anyone holds them. Room is made first at the cost of the cache,
    /// and then of those who have not read for longest.
    pub fn count(&self, bytes: Vec<u8>) -> Result<Arc<Part>, Refusal> {
        let reserve = || self.budget.clone().try_acquire_many_owned(bytes.len().try_into().ok()?).ok();
        let permit = reserve().or_else(|| {
            self.clear();
            reserve()
        });
        if bytes.len() <= SMALL {
            return Ok(Part::new(bytes, permit));
        }
        let mut large = self.large.lock();
        let permit = permit.or_else(|| {
            let mut parts: Vec<_> = large.iter().filter_map(Weak::upgrade).collect();
            parts.sort_by_cached_key(|part| part.used_at());
            parts.iter().filter(|part| part.used_at().elapsed() >= STALLED).find_map(|part| {
                part.discard();
                reserve()
            })
        });
        let part = Part::new(bytes, Some(permit.ok_or_else(busy)?));
        large.retain(|other| other.strong_count() > 0);
        large.push(Arc::downgrade(&part));
        Ok(part)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Encoded;

    #[tokio::test(start_paused = true)]
    async fn a_document_that_nobody_awaits_gives_its_bytes_back() {
        let documents = Arc::new(Documents::new());
        drop(documents.get((Code::random(), 1), DocumentKind::Frames, || 1000, |size| Ok(vec![0; size])));
        // The paused clock moves on only when all work is done.
        tokio::time::sleep(Duration::from_secs(1)).await;
        assert_eq!(documents.budget.available_permits(), BUDGET - 1000);
        documents.clear();
        assert_eq!(documents.budget.available_permits(), BUDGET);
    }

    #[tokio::test(start_paused = true)]
    async fn nothing_is_copied_for_a_document_that_is_there() {
        let (documents, code, copies) = (Arc::new(Documents::new()), Code::random(), std::cell::Cell::new(0));
        for length in [1, 1, 2] {
            let copy = || copies.set(copies.get() + 1);
            documents.get((code, length), DocumentKind::Record, copy, |()| Ok(Vec::new())).await.unwrap();
        }
        assert_eq!(copies.get(), 2);
    }

    #[tokio::test(start_paused = true)]
    async fn room_is_made_at_the_cost_of_the_answer_that_has_not_been_read_for_longest() {
        let documents = Documents::new();
        let third = || documents.count(vec![0; BUDGET / 3]).map(Encoded::from);
        let [mut read, mut slowly_read, mut unread] = [(); 3].map(|()| third().unwrap());
        assert_eq!(third().err(), Some(busy()));
        for answer in [&mut slowly_read, &mut read] {
            tokio::time::advance(STALLED).await;
            answer.next();
        }
        third().unwrap();
        assert!(!unread.note_use() && unread.next().unwrap().is_err());
        assert!(read.chain(slowly_read).all(|chunk| chunk.is_ok()));
    }

    #[tokio::test(start_paused = true)]
    async fn work_that_cannot_begin_in_time_is_dropped() {
        let documents = Documents::new();
        let _in_use = documents.workers[1].acquire().await;
        assert_eq!(documents.work(true, || ()).await, Err(busy()));
        assert_eq!(documents.work(false, || ()).await, Ok(()));
    }
}
