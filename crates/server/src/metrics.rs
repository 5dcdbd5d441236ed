//! The figures that an operator watches.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};
use protocol::ErrorCode;
use store::Store;

pub(crate) struct Metrics {
    pub connections: Gauge,
    pub tables: Gauge,
    pub moves: Counter,
    pub games: Counter,
    pub move_seconds: Histogram,
    pub slow_readers: Counter,
    pub panics: Counter,
    pub damaged: Counter,
    refusals: Family<[(&'static str, String); 1], Counter>,
    pub registry: Registry,
}

impl Metrics {
    pub fn new(store: &Store) -> Metrics {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("parlor");
        let all = &mut registry;
        add(all, "commit_seconds", "The time for a shared commit", store.commit_seconds.clone());
        let seconds = Histogram::new(exponential_buckets(0.000_125, 2.0, 16));
        Metrics {
            connections: add(all, "connections", "Open sessions, on all doors", Gauge::default()),
            tables: add(all, "tables", "Tables in memory", Gauge::default()),
            moves: add(all, "moves", "Moves stored, by people, bots and clocks", Counter::default()),
            games: add(all, "games", "Games that have ended", Counter::default()),
            move_seconds: add(all, "move_seconds", "The time from a move's request to its answer", seconds),
            slow_readers: add(all, "slow_readers", "Connections closed for not reading", Counter::default()),
            panics: add(all, "panics", "Tables and seasons that had to start again", Counter::default()),
            damaged: add(all, "damaged", "Attempts to open a journal that is damaged", Counter::default()),
            refusals: add(all, "refusals", "Refused requests and connections, by error code", Family::default()),
            registry,
        }
    }

    pub fn refused(&self, code: ErrorCode) {
        let name = serde_json::to_string(&code).unwrap_or_default().replace('"', "");
        self.refusals.get_or_create(&[("code", name)]).inc();
    }
}
