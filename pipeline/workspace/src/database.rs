//! The SQLite file: its migrations, transactions and rows.

use std::{collections::HashMap, path::Path, time::Duration};

use rusqlite::{Connection, Params, types::ValueRef};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use twe_store::locked;

use crate::{Error, Result, Workspace, live::Live};

/// A released migration is never edited. The database's `user_version` is how many it has had.
const MIGRATIONS: [&str; 1] = [include_str!("../migrations/001.sql")];

pub struct Database {
    connection: Connection,
    /// Runs as this process last saw them. Each is checked against its row's version before use.
    runs: HashMap<i64, Live>,
}

fn version(connection: &Connection, path: &Path) -> Result<usize> {
    let version: usize = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version > MIGRATIONS.len() {
        return Err(Error::Conflict(format!(
            "{} was written by a newer twe (its format is {version}, and this one reads up to {}); upgrade twe",
            path.display(),
            MIGRATIONS.len()
        )));
    }
    Ok(version)
}

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        let unusable = |error: Error| match error {
            Error::Database(cause) => Error::Conflict(format!("cannot open {}: {cause}", path.display())),
            other => other,
        };
        Self::migrated(path).map(|connection| Self { connection, runs: HashMap::new() }).map_err(unusable)
    }

    fn migrated(path: &Path) -> Result<Connection> {
        // Switching to WAL does not wait for other connections, so processes that open a new file take turns.
        let turn = path.parent().and_then(|folder| std::fs::File::open(folder).ok());
        turn.as_ref().map(std::fs::File::lock);
        let mut connection = Connection::open(path)?;
        connection.busy_handler(Some(|tries| {
            // SQLite's own waits grow to 100 ms, which starves a writer among many.
            std::thread::sleep(Duration::from_micros(500));
            tries < 120_000
        }))?;
        connection.set_prepared_statement_cache_capacity(128);
        // A newer program's file must not even have its log folded in.
        connection.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let had = version(&connection, path)?;
        connection.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")?;
        for (done, migration) in MIGRATIONS.iter().enumerate().skip(had) {
            connection
                .execute_batch(&format!("BEGIN IMMEDIATE; {migration} PRAGMA user_version = {}; COMMIT", done + 1))?;
        }
        Ok(connection)
    }
}

/// A transaction.
pub struct Tx<'a> {
    pub workspace: &'a Workspace,
    connection: &'a Connection,
    pub runs: &'a mut HashMap<i64, Live>,
}

impl Workspace {
    /// Reads one consistent state.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&mut Tx<'_>) -> Result<T>) -> Result<T> {
        self.transact(rusqlite::TransactionBehavior::Deferred, work).map(|(value, _)| value)
    }

    /// Makes all of `work`'s changes or none, one writer at a time across processes.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&mut Tx<'_>) -> Result<T>) -> Result<T> {
        if !self.is_in_place() {
            return Err(Error::Conflict(format!(
                "{} has been moved or deleted; start twe again where it is now",
                self.root().display()
            )));
        }
        let (value, has_changed) = self.transact(rusqlite::TransactionBehavior::Immediate, work)?;
        if has_changed {
            self.bell.ring();
        }
        Ok(value)
    }

    fn transact<T>(
        &self,
        behaviour: rusqlite::TransactionBehavior,
        work: impl FnOnce(&mut Tx<'_>) -> Result<T>,
    ) -> Result<(T, bool)> {
        let Database { connection, runs } = &mut *locked(&self.database);
        let transaction = connection.transaction_with_behavior(behaviour)?;
        let before = transaction.total_changes();
        let result = work(&mut Tx { workspace: self, connection: &transaction, runs });
        let has_changed = transaction.total_changes() != before;
        let result = result.and_then(|value| Ok(transaction.commit().map(|()| (value, has_changed))?));
        if result.is_err() && has_changed {
            runs.clear();
        }
        result
    }
}

/// A value as a JSON column takes it; a keyword as its plain name.
pub fn stored(value: impl Serialize) -> Option<String> {
    match serde_json::json!(value) {
        Value::Null => None,
        Value::String(keyword) => Some(keyword),
        other => Some(other.to_string()),
    }
}

impl Tx<'_> {
    /// Gives the number of rows that changed.
    pub fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    /// Gives the new row's id.
    pub fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.connection.prepare_cached(sql)?.insert(params)?)
    }

    /// Rows as structs with a field for each column, or as the value of their only column.
    pub fn all<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let columns: Vec<_> = statement
            .columns()
            .map(|it| (it.name().to_owned(), it.decl_type().unwrap_or_default().to_owned()))
            .collect();
        let read = |row: &rusqlite::Row<'_>| {
            let mut fields = serde_json::Map::new();
            for (index, (name, declared)) in columns.iter().enumerate() {
                let value = match row.get_ref(index)? {
                    ValueRef::Null => Value::Null,
                    ValueRef::Integer(number) if declared == "BOOLEAN" => (number != 0).into(),
                    ValueRef::Integer(number) => number.into(),
                    ValueRef::Real(number) => number.into(),
                    ValueRef::Text(text) if declared == "JSON_TEXT" => serde_json::from_slice(text)?,
                    ValueRef::Text(text) | ValueRef::Blob(text) => String::from_utf8_lossy(text).into(),
                };
                if columns.len() == 1 {
                    return Ok(serde_json::from_value(value)?);
                }
                fields.insert(name.clone(), value);
            }
            Ok(serde_json::from_value(fields.into())?)
        };
        statement.query_and_then(params, read)?.collect()
    }

    pub fn first<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.all(sql, params)?.into_iter().next())
    }

    /// The row of `table` with this id, which is a `what` to the user.
    pub fn by_id<T: DeserializeOwned>(&self, table: &str, what: &str, id: i64) -> Result<T> {
        let row = self.first(&format!("SELECT * FROM {table} WHERE id = ?"), [id])?;
        row.ok_or_else(|| Error::NotFound(format!("there is no {what} {id}")))
    }

    /// Undoes only `work`'s own changes if it fails.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Result<T>> {
        self.connection.execute_batch("SAVEPOINT attempt")?;
        let result = work(self);
        if result.is_err() {
            self.runs.clear();
            self.connection.execute_batch("ROLLBACK TO attempt")?;
        }
        self.connection.execute_batch("RELEASE attempt")?;
        Ok(result)
    }
}
