//! The leases of one connection, renewed for as long as it lasts.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Once},
    time::Duration,
};

use twe_engine::Host;
use twe_store::locked;
use twe_workspace::{Error, Result};

pub struct Leases {
    host: Arc<Host>,
    held: Mutex<HashMap<i64, String>>,
    renewing: Once,
}

impl Leases {
    pub fn new(host: Arc<Host>) -> Arc<Self> {
        Arc::new(Self { host, held: Mutex::default(), renewing: Once::new() })
    }

    pub fn hold(self: &Arc<Self>, task: i64, lease: &str) {
        locked(&self.held).insert(task, lease.into());
        self.renewing.call_once(|| {
            let (leases, host) = (Arc::downgrade(self), self.host.clone());
            std::thread::spawn(move || {
                loop {
                    let seconds = host.workspace.settings().map_or(1, |settings| settings.lease).min(40);
                    std::thread::sleep(Duration::from_secs(seconds.into()) / 4);
                    let Some(leases) = leases.upgrade() else { return };
                    // One that is lost stays here, so that its late result is refused as that.
                    let held = locked(&leases.held).clone();
                    held.iter().for_each(|(task, lease)| drop(host.workspace.heartbeat(*task, lease)));
                }
            });
        });
    }

    /// `given`, or else the lease with which this connection claimed the task.
    pub fn of(&self, task: i64, given: Option<String>) -> Result<String> {
        let lease = given.or_else(|| locked(&self.held).get(&task).cloned());
        lease.ok_or_else(|| {
            Error::Conflict(format!("this connection has not claimed task {task}; claim it, or give its `lease`"))
        })
    }

    pub fn forget(&self, task: i64) {
        locked(&self.held).remove(&task);
    }
}
