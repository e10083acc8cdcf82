//! Turns the picture that a display list names into one that can be decoded.

use std::{any::Any, sync::Arc};

use twe_display::PictureSource;
use twe_media::{Clip, Still};

use crate::PaintError;

/// An opened picture or clip.
#[derive(Clone)]
pub enum Footage {
    Still(Arc<Still>),
    Clip(Arc<Clip>),
}

impl Footage {
    pub fn of(source: &PictureSource) -> Result<Self, PaintError> {
        let file: Arc<dyn Any + Send + Sync> = source.file().clone();
        let footage = match source {
            PictureSource::Still(..) => file.downcast().map(Self::Still),
            PictureSource::Clip(..) => file.downcast().map(Self::Clip),
        };
        footage.map_err(|_| PaintError::UnknownPicture)
    }
}
