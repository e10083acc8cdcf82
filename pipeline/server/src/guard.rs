//! What every request passes: the Host, the Origin and the token.

use std::time::Instant;

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use twe_store::locked;
use twe_workspace::{Actor, derived_key};

use crate::{
    App, blocking,
    error::{Outcome, Refusal},
};

const PAGE_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; media-src 'self' blob:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// A name that an attacker's DNS points here is refused by its Host, and another site's script by its Origin.
fn check_place(headers: &HeaderMap) -> Outcome<()> {
    let host = headers.get(header::HOST).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let is_local = |it: Authority| {
        !host.contains('@') && ["localhost", "127.0.0.1", "[::1]"].contains(&it.host().to_lowercase().as_str())
    };
    if !host.parse().is_ok_and(is_local) {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "twe answers only as localhost or 127.0.0.1"));
    }
    match headers.get(header::ORIGIN) {
        Some(origin) if *origin != format!("http://{host}") => {
            Err(Refusal::new(StatusCode::FORBIDDEN, "requests from another origin are refused"))
        }
        _ => Ok(()),
    }
}

async fn identify(app: &App, request: &axum::http::request::Parts) -> Outcome<Actor> {
    let (path, authorization) =
        (request.uri.path(), request.headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()));
    let token =
        authorization.and_then(|it| it.split_once(' ')).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let token = token.map(|(_, token)| token.trim().to_owned()).unwrap_or_default();
    let is = |given: &str, wanted: &str| derived_key(given) == derived_key(wanted);
    // A picture or a player cannot send a header, so its link carries a key that opens nothing but media.
    let key =
        request.uri.query().into_iter().flat_map(|query| query.split('&')).find_map(|pair| pair.strip_prefix("key="));
    let is_media = matches!(request.method, Method::GET | Method::HEAD) && path.starts_with("/api/media/");
    if is_media && key.is_some_and(|key| is(key, &derived_key(&app.token)))
        || request.method == Method::POST
            && path == "/api/session"
            && locked(&app.ticket).take_if(|ticket| is(&token, ticket)).is_some()
    {
        return Ok(Actor::Person);
    }
    let actor = blocking(app, move |server| server.host.workspace.bearer(&token, &server.token)).await?;
    actor.ok_or_else(|| {
        Refusal::new(
            StatusCode::UNAUTHORIZED,
            "send `Authorization: Bearer TOKEN`; the token is in the workspace's .twe/token",
        )
    })
}

/// axum's own refusals, such as of a body that is not JSON, come as plain text.
async fn as_json(response: Response) -> Response {
    let (mut parts, body) = response.into_parts();
    let text = axum::body::to_bytes(body, 1 << 16).await.unwrap_or_default();
    let text = if text.is_empty() { parts.status.to_string() } else { String::from_utf8_lossy(&text).into() };
    parts.headers.remove(header::CONTENT_TYPE);
    parts.headers.remove(header::CONTENT_LENGTH);
    (parts.headers, Refusal::new(parts.status, text)).into_response()
}

pub async fn admit(State(app): State<App>, request: Request, next: Next) -> Response {
    let (started, (mut parts, body)) = (Instant::now(), request.into_parts());
    let (method, path) = (parts.method.clone(), parts.uri.path().to_owned());
    let is_api = path.starts_with("/api");
    let admitted = async {
        check_place(&parts.headers)?;
        if is_api || path.starts_with("/mcp") {
            let actor = identify(&app, &parts).await?;
            parts.extensions.insert(actor);
        }
        Ok::<_, Refusal>(next.run(Request::from_parts(parts, body)).await)
    };
    let mut response = admitted.await.into_response();
    let (status, is_json) =
        (response.status(), response.headers().get(header::CONTENT_TYPE).is_some_and(|it| it == "application/json"));
    if is_api && status.is_client_error() && !is_json {
        response = as_json(response).await;
    }
    let challenge = (status == StatusCode::UNAUTHORIZED).then_some((header::WWW_AUTHENTICATE, "Bearer"));
    let safety = [
        (header::CONTENT_SECURITY_POLICY, PAGE_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    for (name, value) in safety.into_iter().chain(challenge) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    // Without the query, which may hold the media key.
    let (status, ms) = (status.as_u16(), started.elapsed().as_millis() as u64);
    if method == Method::GET && status < 400 {
        tracing::debug!(%method, path, status, ms, "request");
    } else {
        tracing::info!(%method, path, status, ms, "request");
    }
    response
}
