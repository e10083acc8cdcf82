//! Easing curves: CSS's, and springs.

use std::{f64::consts::PI, str::FromStr};

use super::{css_call, number::with_unit};
use crate::same_name;

/// Maps progress from 0 to 1 onto how far a value has moved.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Easing {
    Linear,
    /// CSS's `cubic-bezier(x1, y1, x2, y2)`.
    Bezier([f64; 4]),
    Steps {
        count: f64,
        jump_at_start: bool,
    },
    /// A spring let go from rest. 0 does not overshoot, and 1 rings the longest.
    Spring {
        bounce: f64,
    },
}

impl Easing {
    /// 1 − (1 − p)³.
    pub const OUT: Self = Self::Bezier([1.0 / 3.0, 1.0, 2.0 / 3.0, 1.0]);
    /// p³.
    pub const IN: Self = Self::Bezier([1.0 / 3.0, 0.0, 2.0 / 3.0, 0.0]);
    pub const IN_OUT: Self = Self::Bezier([0.65, 0.0, 0.35, 1.0]);
    pub const SPRING: Self = Self::Spring { bounce: 0.4 };

    pub const NAMED: &[(&str, Self)] = &[
        ("linear", Self::Linear),
        ("ease", Self::Bezier([0.25, 0.1, 0.25, 1.0])),
        ("ease-in", Self::Bezier([0.42, 0.0, 1.0, 1.0])),
        ("ease-out", Self::Bezier([0.0, 0.0, 0.58, 1.0])),
        ("ease-in-out", Self::Bezier([0.42, 0.0, 0.58, 1.0])),
        ("ease-in-cubic", Self::IN),
        ("ease-out-cubic", Self::OUT),
        ("ease-in-out-cubic", Self::IN_OUT),
        ("ease-out-expo", Self::Bezier([0.16, 1.0, 0.3, 1.0])),
        ("ease-out-back", Self::Bezier([0.34, 1.56, 0.64, 1.0])),
        ("step-start", Self::Steps { count: 1.0, jump_at_start: true }),
        ("step-end", Self::Steps { count: 1.0, jump_at_start: false }),
        ("spring", Self::SPRING),
    ];

    pub fn at(self, progress: f64) -> f64 {
        if progress <= 0.0 || progress >= 1.0 {
            return progress.clamp(0.0, 1.0);
        }
        match self {
            Self::Linear => progress,
            Self::Bezier([x1, y1, x2, y2]) => {
                let curve = |a: f64, b: f64, t: f64| 3.0 * (1.0 - t) * t * ((1.0 - t) * a + t * b) + t * t * t;
                let error = |t| curve(x1, x2, t) - progress;
                curve(y1, y2, kurbo::common::solve_itp(error, 0.0, 1.0, 1e-9, 1, 0.2, -progress, 1.0 - progress))
            }
            Self::Steps { count, jump_at_start } => ((progress * count).floor() + f64::from(jump_at_start)) / count,
            // x(t) = e^(−kt) (cos ωt + k/ω sin ωt), less the straight line that makes it land exactly.
            Self::Spring { bounce } => {
                let (decay, frequency) = (7.5 - 2.5 * bounce, 1.0 + 6.0 * PI * bounce);
                let rest =
                    |t: f64| (-decay * t).exp() * ((frequency * t).cos() + decay / frequency * (frequency * t).sin());
                1.0 - rest(progress) + progress * rest(1.0)
            }
        }
    }
}

impl FromStr for Easing {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((_, easing)) = Self::NAMED.iter().find(|(name, _)| same_name(name, text)) {
            return Ok(*easing);
        }
        let number = |text: &str| with_unit(text, &[]);
        if let Some([x1, y1, x2, y2]) = css_call(text, "cubic-bezier").as_deref() {
            let points = [number(x1)?, number(y1)?, number(x2)?, number(y2)?];
            let valid =
                points.iter().step_by(2).all(|x| (0.0..=1.0).contains(x)) && points.iter().all(|y| y.abs() < 100.0);
            return if valid {
                Ok(Self::Bezier(points))
            } else {
                Err("cubic-bezier's x values lie from 0 to 1".into())
            };
        }
        if let Some([count, rest @ ..]) = css_call(text, "steps").as_deref() {
            let jump_at_start = rest.iter().any(|jump| jump.ends_with("start"));
            return Ok(Self::Steps { count: number(count)?.round().max(1.0), jump_at_start });
        }
        if let Some([bounce]) = css_call(text, "spring").as_deref() {
            return Ok(Self::Spring { bounce: super::number::within(number(bounce)?, 0, 1)? });
        }
        Err(match crate::nearest(text, Self::NAMED.iter().map(|(name, _)| *name)) {
            Some(name) => format!("unknown easing `{text}`; did you mean `{name}`?"),
            None => format!("unknown easing `{text}`: use a CSS easing such as `ease-out`, or `spring`"),
        })
    }
}

scalar!(
    Easing,
    "string",
    "linear, ease, ease-in, ease-out, ease-in-out (the last three also with -cubic), ease-out-expo, ease-out-back, \
     cubic-bezier(...), steps(n), spring, or spring(bounce) with a bounce from 0 to 1."
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_match_their_formulas() {
        assert!((Easing::OUT.at(0.3) - (1.0 - 0.7_f64.powi(3))).abs() < 1e-6);
        // The value that browsers give for `ease` at the half.
        assert!(("ease".parse::<Easing>().unwrap().at(0.5) - 0.8024).abs() < 1e-4);
        assert_eq!("steps(4)".parse::<Easing>().unwrap().at(0.6), 0.5);
    }

    #[test]
    fn a_spring_overshoots_and_lands() {
        let peak = (1..100).map(|step| Easing::SPRING.at(f64::from(step) / 100.0)).fold(0.0, f64::max);
        assert!((1.03..1.25).contains(&peak), "{peak}");
        assert!((Easing::SPRING.at(0.999) - 1.0).abs() < 1e-3);
    }
}
