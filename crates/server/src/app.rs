//! The parts of one server, put together.

use std::sync::Arc;

use parking_lot::Mutex;
use protocol::Doors;
use store::Store;
use tokio::sync::Notify;

use crate::config::Config;
use crate::quick_queue::QuickQueue;
use crate::runtime::{Message, Runtime};
use crate::season::{Season, SeasonMessage};
use crate::services::Services;
use crate::table::{EndingListener, Table};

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
        let (services, on_ending) = (Arc::new(Services::new(config, store)), Arc::new(EndingListener::new()));
        let listener = on_ending.clone();
        let tables =
            Runtime::new(services.clone(), move |tables, code| Table::new(tables.clone(), listener.clone(), code));
        let fixtures = tables.clone();
        let seasons = Runtime::new(services.clone(), move |_, code| Season::new(fixtures.clone(), code));
        let told = seasons.clone();
        let tell = move |season, table, report| {
            told.open_and_send(season, Message::ToCurrentActor(SeasonMessage::TableEnded(table, report), None));
        };
        _ = on_ending.set(Box::new(tell));
        App { services, tables, seasons, janitor: Notify::new(), quick: QuickQueue::default(), doors: Mutex::default() }
    }
}
