//! The parts of one server, put together.

use std::sync::Arc;

use parking_lot::Mutex;
use protocol::Doors;
use store::Store;
use tokio::sync::{Notify, mpsc};

use crate::config::Config;
use crate::quick_queue::QuickQueue;
use crate::runtime::Runtime;
use crate::season::{Season, SeasonMessage};
use crate::services::Services;
use crate::table::{FixtureEnded, Table};

/// Endings that wait for their seasons. One more is dropped, and found by its season's next inspection.
const ENDINGS: usize = 4096;

pub(crate) struct App {
    pub services: Arc<Services>,
    pub tables: Arc<Runtime<Table>>,
    pub seasons: Arc<Runtime<Season>>,
    /// Has the janitor look for what is due before its time.
    pub janitor: Notify,
    pub quick: QuickQueue,
    pub doors: Mutex<Doors>,
}

impl App {
    pub fn new(config: Config, store: Store) -> App {
        let (services, (endings, mut ended)) = (Arc::new(Services::new(config, store)), mpsc::channel(ENDINGS));
        let tables =
            Runtime::new(services.clone(), move |tables, code| Table::new(tables.clone(), endings.clone(), code));
        let seasons = Runtime::new(services.clone(), {
            let tables = tables.clone();
            move |_, code| Season::new(tables.clone(), code)
        });
        let recipients = seasons.clone();
        tokio::spawn(async move {
            while let Some(FixtureEnded { season, table, report }) = ended.recv().await {
                recipients.send(season, SeasonMessage::TableEnded(table, report), None);
            }
        });
        App { services, tables, seasons, janitor: Notify::new(), quick: QuickQueue::default(), doors: Mutex::default() }
    }
}
