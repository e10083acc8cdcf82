//! Which package to install for a character that no font has.

/// The Debian and Ubuntu package most likely to cover `character`.
pub fn package_for(character: char) -> &'static str {
    match u32::from(character) {
        0x1100..=0x11ff
        | 0x2e80..=0x9fff
        | 0xac00..=0xd7ff
        | 0xf900..=0xfaff
        | 0xff00..=0xffef
        | 0x2_0000..=0x3_ffff => "fonts-noto-cjk",
        0xe000..=0xf8ff | 0xf_0000.. => "fonts-font-awesome (or the icon font that this private character belongs to)",
        _ => "fonts-noto-core",
    }
}
