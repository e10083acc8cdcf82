//! `--scale` on a contact sheet, which is laid out at its plain size and then painted larger or smaller.

use twe_display::DisplayList;
use twe_script::Canvas;

use crate::{RenderError, Result};

/// The page rounds up and what is on it rounds down, so that no tile leaves the page.
#[derive(Clone, Copy)]
pub struct SheetScale(pub f64);

impl SheetScale {
    pub fn page(self, page: DisplayList) -> Result<DisplayList> {
        let [width, height] = [page.width, page.height].map(|side| (f64::from(side) * self.0).ceil());
        let size =
            Canvas::new(width, height).map_err(|cause| RenderError::Refused(format!("at that --scale, {cause}")))?;
        Ok(page.resized(size.width, size.height))
    }

    pub fn length(self, pixels: u32) -> u32 {
        (f64::from(pixels) * self.0) as u32
    }

    /// A tile's side, which never vanishes.
    pub fn side(self, pixels: u32) -> u32 {
        self.length(pixels).max(1)
    }

    pub fn point(self, (x, y): (u32, u32)) -> (u32, u32) {
        (self.length(x), self.length(y))
    }
}
