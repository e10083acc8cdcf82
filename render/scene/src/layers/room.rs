//! Room in the flow for things that are put there afterwards: copies, and what is kept from the scene before.

use kurbo::Size;
use twe_script::Arrangement;

use super::{Content, Offer, Sizing};
use crate::layout::Fit;

pub struct Room {
    /// The most that it takes, if there is that much to spare.
    pub most: Size,
    /// It keeps that shape when there is less.
    pub keeps_shape: bool,
}

impl Room {
    pub fn for_copies(count: usize, arrangement: Option<Arrangement>) -> Self {
        /// Of a row, for each unit of its length and each copy.
        const ROW_HEIGHT: f64 = 1.1;
        const ANY: f64 = 1e6;
        match arrangement {
            Some(Arrangement::Row) => {
                Self { most: Size::new(ANY, ANY * ROW_HEIGHT / count.max(6) as f64), keeps_shape: true }
            }
            _ => Self { most: Size::new(ANY, ANY), keeps_shape: false },
        }
    }
}

impl Content for Room {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        let free = Size::new(offer.width, fit.media).min(self.most);
        if self.keeps_shape {
            self.most * (free.width / self.most.width).min(free.height / self.most.height)
        } else {
            free
        }
    }

    fn sizing(&self) -> Sizing {
        Sizing::Media
    }
}
