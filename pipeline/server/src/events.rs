//! Server-sent events. Each names something that has changed; a client that comes back with `Last-Event-ID` gets
//! those that it missed.

use std::convert::Infallible;

use aide::axum::routing::get_with;
use axum::{
    Json,
    extract::State,
    http::HeaderMap,
    response::{
        IntoResponse, Response,
        sse::{Event, KeepAlive, Sse},
    },
};
use futures_util::{StreamExt, stream};
use twe_workspace::{Change, Topic};

use crate::{App, Routes, answer, error::Outcome};

pub fn routes() -> Routes {
    let documented = get_with(follow, |it| {
        it.id("follow_changes")
            .summary("Server-sent events, each a change. Without Last-Event-ID, the first is a reset")
            .response_with::<200, Json<Change>, _>(|mut it| {
                let content = &mut it.inner().content;
                let change = content.shift_remove("application/json").unwrap_or_default();
                content.insert("text/event-stream".into(), change);
                it
            })
    });
    Routes::new().api_route("/api/events", documented)
}

async fn next(app: &App, seen: i64) -> Option<Vec<Change>> {
    let mut last = app.last_change.clone();
    loop {
        last.mark_unchanged();
        let Json(changes) = answer(app, move |it| it.changes_after(seen)).await.ok()?;
        if !changes.is_empty() {
            return Some(changes);
        }
        last.changed().await.ok()?;
    }
}

async fn follow(State(app): State<App>, headers: HeaderMap) -> Outcome<Response> {
    let resumed = headers.get("last-event-id").and_then(|it| it.to_str().ok()?.parse().ok());
    let Json(now) = answer(&app, |it| it.last_change()).await?;
    let first = resumed.is_none().then(|| Change { id: now, topic: Topic::Reset, subject: String::new() });
    let closed = app.closing.clone().cancelled_owned();
    let later = stream::unfold((app, resumed.unwrap_or(now)), async |(app, seen)| {
        let changes = next(&app, seen).await?;
        let seen = changes.last()?.id;
        Some((stream::iter(changes), (app, seen)))
    });
    let event = |change: Change| {
        Ok::<_, Infallible>(Event::default().id(change.id.to_string()).data(serde_json::json!(change).to_string()))
    };
    Ok(Sse::new(stream::iter(first).chain(later.flatten()).map(event).take_until(closed))
        .keep_alive(KeepAlive::default())
        .into_response())
}
