//! Ready-made scripts, embedded.

pub struct Starter {
    pub name: &'static str,
    pub about: &'static str,
    /// Names and contents. The first is the script.
    pub files: &'static [(&'static str, &'static [u8])],
}

pub static STARTERS: &[Starter] = &[];
