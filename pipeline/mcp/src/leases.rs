//! The leases of connected agents, and their renewal.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Once},
    time::{Duration, Instant},
};

use twe_engine::Host;
use twe_store::locked;
use twe_workspace::{Error, Result};

/// HTTP may have no connection between calls, so there an agent counts as connected for this long after each.
pub const OVER_HTTP: Duration = Duration::from_secs(600);

/// An agent's last call, and its lease on each task.
type Holder = (Instant, HashMap<i64, String>);

pub struct Leases {
    host: Arc<Host>,
    agents: Mutex<HashMap<String, Holder>>,
    patience: Duration,
    renewing: Once,
}

impl Leases {
    /// Renews an agent's leases for as long as this lives, and at most for `patience` after its last call.
    pub fn new(host: Arc<Host>, patience: Duration) -> Arc<Self> {
        Arc::new(Self { host, agents: Mutex::default(), patience, renewing: Once::new() })
    }

    pub fn hear(&self, agent: &str) {
        locked(&self.agents).entry(agent.into()).and_modify(|(heard, _)| *heard = Instant::now());
    }

    pub fn hold(self: &Arc<Self>, agent: &str, task: i64, lease: &str) {
        locked(&self.agents)
            .entry(agent.into())
            .or_insert((Instant::now(), HashMap::new()))
            .1
            .insert(task, lease.into());
        self.renewing.call_once(|| {
            let (leases, host) = (Arc::downgrade(self), self.host.clone());
            std::thread::spawn(move || {
                loop {
                    let seconds = host.workspace.settings().map_or(1, |settings| settings.lease).min(40);
                    std::thread::sleep(Duration::from_secs(seconds.into()) / 4);
                    let Some(leases) = leases.upgrade() else { return };
                    leases.renew();
                }
            });
        });
    }

    fn renew(&self) {
        for (_, held) in locked(&self.agents).values_mut().filter(|(heard, _)| heard.elapsed() < self.patience) {
            held.retain(|task, lease| !matches!(self.host.workspace.heartbeat(*task, lease), Err(Error::Conflict(_))));
        }
    }

    /// `given`, or else the lease with which the agent claimed the task.
    pub fn of(&self, agent: &str, task: i64, given: Option<String>) -> Result<String> {
        let lease = given.or_else(|| locked(&self.agents).get(agent)?.1.get(&task).cloned());
        lease.ok_or_else(|| {
            Error::Conflict(format!("you hold no lease on task {task}: it is unclaimed, answered or lost"))
        })
    }
}
