//! The built page is embedded, so a change to it must build this crate again.

fn main() {
    println!("cargo::rerun-if-changed=web/dist");
}
