//! `--nats` and `twe worker`.

use std::{path::PathBuf, sync::Mutex};

use twe_farm::{Address, Farm, Roster};
use twe_store::{Monitor, locked};

use crate::terminal::{Failure, Terminal};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Many machines")]
pub struct Nats {
    /// A NATS server with JetStream, such as nats://USER:PASSWORD@HOST:4222, whose workers do the rendering.
    #[arg(long, value_name = "URL", env = "TWE_NATS", hide_env_values = true)]
    nats: Option<String>,
    /// A .creds file, or a file with an NKey's seed.
    #[arg(long, value_name = "FILE", env = "TWE_NATS_CREDS")]
    nats_creds: Option<PathBuf>,
    /// Use TLS, and trust these certificates in place of the system's.
    #[arg(long, value_name = "FILE", env = "TWE_NATS_CA")]
    nats_ca: Option<PathBuf>,
    /// This machine's certificate, where the server asks for one.
    #[arg(long, value_name = "FILE", env = "TWE_NATS_CERT", requires = "nats_key")]
    nats_cert: Option<PathBuf>,
    /// That certificate's key.
    #[arg(long, value_name = "FILE", env = "TWE_NATS_KEY_FILE", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Worker {
    /// How many jobs to do at once. Default: from the cores.
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: Option<u8>,
    /// What clients call it. Default: the computer's name.
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    nats: Nats,
}

impl Nats {
    pub fn address(&self) -> Option<Address> {
        let url = self.nats.clone().filter(|url| !url.is_empty())?;
        let identity = self.nats_cert.clone().zip(self.nats_key.clone());
        Some(Address { url, credentials: self.nats_creds.clone(), authority: self.nats_ca.clone(), identity })
    }

    pub fn connect<'a>(
        &self,
        use_cache: bool,
        on_roster: &'a (dyn Fn(&Roster) + Sync),
    ) -> Result<Option<Farm<'a>>, Failure> {
        let Some(address) = self.address() else { return Ok(None) };
        crate::log::start(false);
        Ok(Some(Farm::connect(&address, use_cache, on_roster)?))
    }
}

/// Tells of the workers whenever they change.
pub fn roster_notes(terminal: &Terminal) -> impl Fn(&Roster) + Sync {
    let told = Mutex::new(None);
    move |roster| {
        if locked(&told).replace(roster.clone()).as_ref() != Some(roster) {
            terminal.note(&roster.to_string());
        }
    }
}

pub fn work(args: &Worker, terminal: &Terminal) -> Result<(), Failure> {
    let address = args.nats.address().ok_or(Failure::Usage("give the server with --nats URL".into()))?;
    let name = args.name.clone().unwrap_or_else(|| gethostname::gethostname().to_string_lossy().into());
    let slots = args.jobs.map_or(twe_video::Settings::default().encoders, usize::from);
    crate::log::start(true);
    Ok(twe_farm::work(&address, &twe_store::home(), name, slots, &|| terminal.cancelled())?)
}
