//! Finding out whether a pooler stands in front of the database, and lends its connections by the transaction.
//!
//! Behind one, a session's settings would be lost, the one that has commits synced among them, and so would its `LISTEN`.

use tokio_postgres::{Client, SimpleQueryMessage};

use super::connection::Connector;
use super::error::{PostgresError, describe};

const REFUSAL: &str = "a pooler in front of it shares sessions between clients, so that commits might not be synced: \
                       connect to PostgreSQL itself, or set the pooler to `pool_mode = session`";

/// Such a pooler either lends a second client the process that has just served the first, or gives the first another.
pub(crate) async fn check_keeps_sessions(connector: &Connector) -> Result<(), PostgresError> {
    let (first, second) = (connector.connect().await?, connector.connect().await?);
    let survey = async {
        let before = process(&first.client).await?;
        second.client.batch_execute("BEGIN").await?;
        let other = process(&second.client).await?;
        let is_kept = other != before && process(&first.client).await? == before;
        second.client.batch_execute("COMMIT").await.map(|()| is_kept)
    };
    match survey.await.map_err(|error| PostgresError::Refused(describe(&error)))? {
        true => Ok(()),
        false => Err(PostgresError::Refused(REFUSAL.into())),
    }
}

/// It is not prepared, which such a pooler could not follow.
async fn process(client: &Client) -> Result<Option<String>, tokio_postgres::Error> {
    let messages = client.simple_query("SELECT pg_backend_pid()").await?;
    Ok(messages
        .iter()
        .find_map(|it| if let SimpleQueryMessage::Row(row) = it { row.get(0) } else { None })
        .map(Into::into))
}
