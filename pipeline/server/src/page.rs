//! The canvas's own files.

use axum::{
    http::{StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use include_dir::{Dir, include_dir};

static BUILT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web/dist");

/// While working on the page, `TWE_WEB` names a folder to serve in place of the embedded one.
fn bytes(path: &str) -> Option<axum::body::Bytes> {
    match std::env::var_os("TWE_WEB") {
        Some(folder) if !path.contains("..") => {
            std::fs::read(std::path::Path::new(&folder).join(path)).ok().map(Into::into)
        }
        _ => BUILT.get_file(path).map(|file| file.contents().into()),
    }
}

pub async fn file(uri: Uri) -> Response {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("index.html");
    match bytes(path) {
        Some(bytes) => {
            ([(header::CONTENT_TYPE, mime_guess::from_path(path).first_or_octet_stream().to_string())], bytes)
                .into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
