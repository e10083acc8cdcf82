//! The numbers that say how a character stands at one moment.

use kurbo::Vec2;
use serde::Deserialize;
use twe_display::Node;
use twe_motion::{Lerp, bump};

use crate::library::Mark;

/// Declares a set of numbers that are 0 at rest, and that add and blend.
macro_rules! channels {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "camelCase")]
        pub struct $name { $($(#[$field_doc])* pub $field: f64,)* }

        impl $name {
            pub fn plus(self, other: Self, times: f64) -> Self {
                Self { $($field: self.$field + other.$field * times,)* }
            }
        }

        impl Lerp for $name {
            fn lerp(self, to: Self, share: f64) -> Self {
                self.plus(to, share).plus(self, -share)
            }
        }
    };
}

channels! {
    /// The face and the posture. 1 is a strong expression, except for angles, which are degrees clockwise.
    Pose {
        /// Raises both brows, their inner ends, and one more than the other.
        brows, slant, cock,
        /// Lowers the upper lids; closes the eyes whatever `lid` is; raises the lower lids.
        lid, shut, squint,
        /// Enlarges them.
        eyes, pupils,
        bags, blush,
        look_x, look_y,
        /// Lifts both corners of the mouth, or one; widens it; drops the jaw in silence.
        smile, smirk, wide, gape,
        /// The head turns right, and down.
        turn, pitch,
        /// Turns to the viewer from whoever they were looking at.
        front,
        /// Of the head, and of the body.
        tilt, lean,
        shoulders, slump, crouch, stretch,
        /// A raised forearm marks a word.
        flick,
    }
}

impl Pose {
    /// Poses are written for someone who faces right. `side` is −1 for the left.
    pub fn facing(self, side: f64) -> Self {
        let [look_x, smirk, cock, turn, tilt, lean] =
            [self.look_x, self.smirk, self.cock, self.turn, self.tilt, self.lean].map(|it| it * side);
        Self { look_x, smirk, cock, turn, tilt, lean, ..self }
    }
}

channels! {
    /// The shape of a mouth that speaks.
    Mouth {
        open, wide, round,
        /// The lips are pressed together.
        press,
        /// How much shows of the teeth and the tongue.
        upper, lower, tongue,
    }
}

impl Mouth {
    /// A jaw that has dropped in silence: a gasp with a frown, and a laugh with a smile.
    pub fn gaping(pose: &Pose, amount: f64) -> Self {
        let round = (-pose.smile * 2.0).clamp(0.0, 0.8);
        Self::default().plus(Self { open: 1.0, round, upper: 1.2, tongue: 0.5, ..Self::default() }, amount.max(0.0))
    }
}

/// For each finger from the little one to the thumb: its base, knuckle and tip. The wrist is the origin.
pub type Hand = [[[f64; 2]; 3]; 5];

#[derive(Debug, Clone, Copy)]
pub struct Arm {
    /// Of the upper arm, the forearm and the hand: degrees outwards from hanging straight down.
    pub angles: [f64; 3],
    /// Under 1 where the upper arm or the forearm points at the viewer.
    pub lengths: [f64; 2],
    pub hand: Hand,
}

impl Lerp for Arm {
    fn lerp(self, to: Self, share: f64) -> Self {
        // A forearm that swings far passes in front of the body, and so looks shorter on the way.
        let swing = ((to.angles[1] - self.angles[1]).abs() / 130.0).min(1.0);
        let [upper, fore] = self.lengths.lerp(to.lengths, share);
        Self {
            angles: self.angles.lerp(to.angles, share),
            lengths: [upper, fore * (1.0 - 0.45 * swing * bump(share))],
            hand: self.hand.lerp(to.hand, share.clamp(0.0, 1.0)),
        }
    }
}

/// The sign of x on each side. Pairs of limbs are in this order.
pub const SIDES: [f64; 2] = [-1.0, 1.0];

#[derive(Debug, Clone, Copy, Default)]
pub struct Gait {
    /// From where each foot stands at rest, and its tilt in radians.
    pub feet: [(Vec2, f64); 2],
    /// Towards −1 or 1 while walking left or right.
    pub heading: f64,
}

/// All that is needed to draw a character.
#[derive(Clone)]
pub struct Stance {
    pub(crate) pose: Pose,
    pub(crate) arms: [Arm; 2],
    pub(crate) mouth: Mouth,
    /// The nearest of the named mouth shapes.
    pub(crate) mouth_name: &'static str,
    /// The body's turn.
    pub(crate) facing: f64,
    pub(crate) gait: Gait,
    /// Above the floor.
    pub(crate) lift: f64,
    /// Radians that hair, ears and tails trail by.
    pub(crate) swing: f64,
    /// With its size.
    pub(crate) mark: Option<(&'static Mark, f64)>,
    /// With the index of its arm.
    pub(crate) prop: Option<(Node, usize)>,
}
