//! Paths as text, for JSON and the database, with nothing lost where a name is not UTF-8.
//!
//! Such a byte is written as U+FFFD and its two hexadecimal digits. Every other path is written as it stands. A field
//! takes this form with `#[serde(with = "twe_store::path_text")]`.

use std::{
    ffi::OsString,
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Deserializer, Serializer};

const MARK: &str = "\u{fffd}";

fn escaped(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{MARK}{byte:02x}")).collect()
}

pub fn encode(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_bytes().utf8_chunks() {
        text += &chunk.valid().replace(MARK, &escaped(MARK.as_bytes()));
        text += &escaped(chunk.invalid());
    }
    text
}

pub fn decode(text: &str) -> PathBuf {
    let mut parts = text.split(MARK);
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let byte = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        match byte.filter(|byte| !byte.is_ascii()) {
            Some(byte) => {
                bytes.push(byte);
                bytes.extend(&part.as_bytes()[2..]);
            }
            None => bytes.extend([MARK, part].concat().bytes()),
        }
    }
    OsString::from_vec(bytes).into()
}

pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&encode(path))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
    String::deserialize(deserializer).map(|text| decode(&text))
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;

    use super::*;

    #[test]
    fn any_name_comes_back_and_utf8_stays_as_it_is() {
        for name in [&b"caf\xe9/a"[..], b"\xff\xfe", b"\xef\xbf\xbde9", b"cut \xe2\x82", b""] {
            let path = Path::new(OsStr::from_bytes(name));
            assert_eq!(decode(&encode(path)), path);
        }
        assert_eq!(encode(Path::new("/dîner/100%")), "/dîner/100%");
    }
}
