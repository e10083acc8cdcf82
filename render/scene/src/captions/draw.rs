//! One page of captions at one moment.

use kurbo::{Affine, Rect};
use twe_display::{Art, Node, Tag};
use twe_motion::progress;
use twe_script::{CaptionStyle, Easing};
use twe_stage::about;
use twe_text::Look;

use super::{Page, Placing};

impl Page {
    pub fn draw(&self, time: f64, placing: &Placing) -> Node {
        let (block, em) = (&self.block, self.block.font_size);
        let current = self.words.iter().rfind(|(_, said)| said.start <= time + 1e-6);
        let lit = |bytes| Look { coloured: vec![(bytes, self.highlight.into())], ..self.look.clone() };
        let plain = || Node::from(block.art(&block.all(), &self.look));
        let text: Node = match (self.style, current) {
            (CaptionStyle::Bubble, _) => return self.in_bubble(plain().moved(self.corner.to_vec2()), placing, time),
            (CaptionStyle::Plain | CaptionStyle::Box, _) | (_, None) => plain(),
            (CaptionStyle::Highlight, Some((bytes, _))) => block.art(&block.all(), &lit(bytes.clone())).into(),
            (CaptionStyle::Karaoke, Some((bytes, said))) => {
                let (cell, share) = (self.cell(bytes), progress(time, said.start, (said.end - said.start).min(0.6)));
                let is_rtl = block.text[bytes.clone()].chars().any(|c| ('\u{590}'..='\u{8ff}').contains(&c));
                let (cell, swept) = (cell.inflate(em * 0.1, em * 0.3), (cell.width() + em * 0.2) * share);
                let shown =
                    if is_rtl { Rect { x0: cell.x1 - swept, ..cell } } else { Rect { x1: cell.x0 + swept, ..cell } };
                let sweep = Node::from(block.art(bytes, &Look::of(self.highlight)))
                    .cropped(shown.round())
                    .tagged(Tag::Decoration);
                vec![block.art(&block.all(), &lit(0..bytes.start)).into(), sweep].into()
            }
            (CaptionStyle::Pop, Some((bytes, said))) => {
                let (cell, spring) = (self.cell(bytes), Easing::SPRING.at(progress(time, said.start, 0.3)));
                let tag = Art::filled(&cell.inflate(em * 0.17, -em * 0.02).to_rounded_rect(em * 0.2), self.highlight);
                let word = Node::from(vec![tag.into(), block.art(bytes, &self.look).into()]);
                let others = [0..bytes.start, bytes.end..block.text.len()]
                    .map(|bytes| Node::from(block.art(&bytes, &self.look)));
                let pose = Affine::scale(0.86 + 0.17 * spring)
                    .then_rotate(-0.025 * spring * (2.0 * em / cell.width()).min(1.0));
                others.into_iter().chain([word.transformed(about(cell.center(), pose))]).collect::<Vec<_>>().into()
            }
        };
        let area = self.area() - self.corner.to_vec2();
        let panel = self.panel.map(|colour| Art::filled(&area.round().to_rounded_rect(em * 0.32), colour).into());
        let shadows = self.shadows.iter().rev().map(|shadow| shadow.halo().behind(&plain()));
        Node::from(panel.into_iter().chain(shadows).chain([text]).collect::<Vec<_>>()).moved(self.corner.to_vec2())
    }

    fn cell(&self, bytes: &std::ops::Range<usize>) -> Rect {
        self.block.area(bytes).unwrap_or_default()
    }
}
