//! Pixels from a file. A list only names them; the painters decode them.

use std::{any::Any, sync::Arc};

use kurbo::{Rect, RoundedRect, Size};
use twe_store::Digest;

pub struct Picture {
    pub source: PictureSource,
    /// Where all of the source lies.
    pub placed: Rect,
    /// The part of that which shows.
    pub area: RoundedRect,
}

/// What a list knows of an opened picture or clip. A painter downcasts it to the type that it can decode.
pub trait PictureFile: Any + Send + Sync {
    /// Of the file's content.
    fn digest(&self) -> Digest;
    /// In pixels, upright.
    fn size(&self) -> Size;
    fn is_opaque(&self) -> bool;
}

/// A file and one of its frames.
#[derive(Clone)]
pub enum PictureSource {
    Still(Arc<dyn PictureFile>, usize),
    Clip(Arc<dyn PictureFile>, usize),
}

impl PictureSource {
    pub fn file(&self) -> &Arc<dyn PictureFile> {
        let (Self::Still(file, _) | Self::Clip(file, _)) = self;
        file
    }

    pub fn frame(&self) -> usize {
        let (Self::Still(_, frame) | Self::Clip(_, frame)) = self;
        *frame
    }

    pub fn size(&self) -> Size {
        self.file().size()
    }

    pub fn is_opaque(&self) -> bool {
        self.file().is_opaque()
    }

    /// What tells this frame from every other.
    pub fn identity(&self) -> (Digest, bool, usize) {
        (self.file().digest(), matches!(self, Self::Clip(..)), self.frame())
    }
}
