//! Placed glyphs, and drawing any part of them.

use std::{ops::Range, sync::Arc};

use kurbo::{Join, Rect, Size, Stroke};
use peniko::Color;
use twe_display::{Art, ArtBuilder, Face, Glyph, GlyphRun, Ink, Lettering};

/// What a reader sees as one character, with its glyphs.
#[derive(Debug, Clone)]
pub struct Cluster {
    /// Bytes of the text.
    pub range: Range<usize>,
    pub line: usize,
    /// Its advance, by its line's height.
    pub cell: Rect,
    /// `None` for a space.
    pub ink: Option<Rect>,
    pub(crate) face: Arc<Face>,
    pub(crate) glyphs: Vec<Glyph>,
}

/// Text set in a box.
#[derive(Debug, Clone)]
pub struct Block {
    pub text: Arc<str>,
    pub font_size: f64,
    pub size: Size,
    /// In reading order.
    pub clusters: Vec<Cluster>,
}

/// How to draw a block. Ranges are bytes of the text.
#[derive(Debug, Clone)]
pub struct Look {
    pub ink: Ink,
    /// The last that holds a cluster colours it.
    pub coloured: Vec<(Range<usize>, Ink)>,
    pub struck: Vec<Range<usize>>,
    /// How far it reaches outside the glyphs.
    pub outline: Option<(f64, Color)>,
}

impl Look {
    pub fn of(ink: impl Into<Ink>) -> Self {
        Self { ink: ink.into(), coloured: Vec::new(), struck: Vec::new(), outline: None }
    }
}

impl Block {
    fn within(&self, bytes: &Range<usize>) -> &[Cluster] {
        let at = |byte: usize| self.clusters.partition_point(|cluster| cluster.range.start < byte);
        &self.clusters[at(bytes.start)..at(bytes.end.max(bytes.start))]
    }

    pub fn all(&self) -> Range<usize> {
        0..self.text.len()
    }

    /// One box for each line that these bytes have ink on: the cells of the clusters, or their ink.
    fn boxes(&self, bytes: &Range<usize>, rect: impl Fn(&Cluster) -> Option<Rect>) -> Vec<Rect> {
        let lines = self.within(bytes).chunk_by(|a, b| a.line == b.line);
        lines.filter_map(|line| line.iter().filter_map(&rect).reduce(|a, b| a.union(b))).collect()
    }

    /// The cells of these bytes, one box a line, without spaces at either end.
    pub fn cells(&self, bytes: &Range<usize>) -> Vec<Rect> {
        self.boxes(bytes, |cluster| (!self.text[cluster.range.clone()].trim().is_empty()).then_some(cluster.cell))
    }

    /// Around the cells of these bytes.
    pub fn area(&self, bytes: &Range<usize>) -> Option<Rect> {
        self.cells(bytes).into_iter().reduce(|a, b| a.union(b))
    }

    /// Around all of the ink.
    pub fn ink(&self) -> Rect {
        self.clusters.iter().filter_map(|cluster| cluster.ink).reduce(|a, b| a.union(b)).unwrap_or_default()
    }

    /// The bytes of each run of clusters for which `together` holds, leaving out those with no ink.
    fn runs(&self, together: impl Fn(&Cluster, &Cluster) -> bool) -> Vec<Range<usize>> {
        let inked = self.clusters.chunk_by(|a, b| together(a, b)).filter(|run| run.iter().any(|it| it.ink.is_some()));
        inked.map(|run| run[0].range.start..run[run.len() - 1].range.end).collect()
    }

    pub fn letters(&self) -> Vec<Range<usize>> {
        self.runs(|_, _| false)
    }

    pub fn words(&self) -> Vec<Range<usize>> {
        self.runs(|a, b| a.line == b.line && !self.text[a.range.clone()].trim().is_empty())
    }

    pub fn lines(&self) -> Vec<Range<usize>> {
        self.runs(|a, b| a.line == b.line)
    }

    /// Draws these bytes where they stand in the block.
    pub fn art(&self, bytes: &Range<usize>, look: &Look) -> Art {
        let choice =
            |cluster: &Cluster| look.coloured.iter().rposition(|(range, _)| range.contains(&cluster.range.start));
        let ink = |choice: Option<usize>| choice.map_or(&look.ink, |index| &look.coloured[index].1);
        let alike = self.within(bytes).chunk_by(|a, b| Arc::ptr_eq(&a.face, &b.face) && choice(a) == choice(b));
        let runs: Vec<_> = alike.filter_map(|run| Some((self.glyph_run(run)?, ink(choice(&run[0]))))).collect();

        let mut art = ArtBuilder::default();
        if let Some((reach, colour)) = look.outline {
            for (run, _) in runs.iter().filter(|(run, _)| !run.face.is_colour) {
                art.glyphs(run.clone(), Some(Stroke::new(2.0 * reach).with_join(Join::Round)), colour);
            }
        }
        let colours: Vec<_> =
            runs.iter().filter(|(run, _)| !run.face.is_colour).flat_map(|(_, ink)| ink.colours()).collect();
        for (run, ink) in runs {
            art.glyphs(run, None, ink.clone());
        }
        for struck in &look.struck {
            for cell in self.cells(&(struck.start.max(bytes.start)..struck.end.min(bytes.end))) {
                let line = Rect::from_center_size(
                    (cell.center().x, cell.center().y + self.font_size * 0.07),
                    (cell.width(), self.font_size * 0.075),
                );
                art.fill(&line, look.ink.clone());
            }
        }
        art.lettering = (!colours.is_empty()).then(|| Lettering {
            text: self.text.clone(),
            lines: self.boxes(bytes, |cluster| cluster.ink),
            font_size: self.font_size,
            colours,
            outline: look.outline.filter(|(reach, _)| *reach >= self.font_size / 40.0).map(|(_, colour)| colour),
        });
        art.finish()
    }

    fn glyph_run(&self, clusters: &[Cluster]) -> Option<GlyphRun> {
        Some(GlyphRun {
            bounds: clusters.iter().filter_map(|cluster| cluster.ink).reduce(|a, b| a.union(b))?,
            face: clusters[0].face.clone(),
            size: self.font_size as f32,
            glyphs: clusters.iter().flat_map(|cluster| cluster.glyphs.iter().copied()).collect(),
        })
    }
}
