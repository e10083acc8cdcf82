//! HDR and wide-gamut frames to sRGB.

use ffmpeg_next::color::{Primaries, TransferCharacteristic as Transfer};

use crate::bitmap::{from_linear, to_linear};

const STEPS: usize = 4096;
/// BT.2408's diffuse white, in nits, which becomes 1.
const WHITE: f32 = 203.0;
/// Light below this is left as it is.
const KNEE: f32 = 0.6;
/// Linear BT.2020 to linear BT.709, from BT.2087.
const BT2020: [[f32; 3]; 3] = [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]];
/// The same from Display P3, in which phones record.
const P3: [[f32; 3]; 3] = [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0983]];

pub struct ToneMap {
    to_linear: Vec<f32>,
    to_srgb: Vec<u8>,
    gamut: Option<[[f32; 3]; 3]>,
    hdr: bool,
}

impl ToneMap {
    /// `None` where the frames are sRGB already.
    pub fn new(transfer: Transfer, primaries: Primaries) -> Option<Self> {
        let gamut = match primaries {
            Primaries::BT2020 => Some(BT2020),
            Primaries::SMPTE432 => Some(P3),
            _ => None,
        };
        let (curve, hdr): (fn(f32) -> f32, _) = match transfer {
            Transfer::SMPTE2084 => (pq, true),
            Transfer::ARIB_STD_B67 => (hlg, true),
            _ if gamut.is_some() => (to_linear, false),
            _ => return None,
        };
        let steps = || (0..STEPS).map(|step| step as f32 / (STEPS - 1) as f32);
        let to_srgb = steps().map(|v| (from_linear(v) * 255.0).round() as u8).collect();
        Some(Self { to_linear: steps().map(curve).collect(), to_srgb, gamut, hdr })
    }

    /// From 16-bit RGB to 8-bit RGBA.
    pub fn map_row(&self, source: &[u8], target: &mut [u8]) {
        for (from, to) in source.as_chunks::<6>().0.iter().zip(target.as_chunks_mut::<4>().0) {
            let mut light =
                [0, 2, 4].map(|at| self.to_linear[usize::from(u16::from_le_bytes([from[at], from[at + 1]]) >> 4)]);
            if let Some(gamut) = &self.gamut {
                light = gamut.map(|row| row[0] * light[0] + row[1] * light[1] + row[2] * light[2]);
            }
            // Above the knee, x/(1+x) folds any brightness into what is left. One gain for all three keeps the hue.
            let peak = light[0].max(light[1]).max(light[2]);
            let over = (peak - KNEE) / (1.0 - KNEE);
            let gain = if self.hdr && over > 0.0 { (KNEE + (1.0 - KNEE) * over / (1.0 + over)) / peak } else { 1.0 };
            let [r, g, b] =
                light.map(|v| self.to_srgb[((v * gain * (STEPS - 1) as f32 + 0.5) as usize).min(STEPS - 1)]);
            *to = [r, g, b, 255];
        }
    }
}

/// SMPTE ST 2084: L = 10000 (max(E^(1/m2) − c1, 0) / (c2 − c3 E^(1/m2)))^(1/m1).
fn pq(signal: f32) -> f32 {
    let root = signal.powf(1.0 / 78.843_75);
    10_000.0 / WHITE * ((root - 0.835_937_5).max(0.0) / (18.851_563 - 18.6875 * root)).powf(1.0 / 0.159_301_76)
}

/// BT.2100's inverse OETF, then the system gamma of a 1000-nit display.
fn hlg(signal: f32) -> f32 {
    let scene = match signal {
        ..=0.5 => signal * signal / 3.0,
        _ => (((signal - 0.559_910_7) / 0.178_832_77).exp() + 0.284_668_92) / 12.0,
    };
    1000.0 / WHITE * scene.powf(1.2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_curves_put_reference_white_at_one() {
        assert!((super::pq(0.5807) - 1.0).abs() < 0.01);
        assert!((super::hlg(0.75) - 1.0).abs() < 0.01);
    }
}
