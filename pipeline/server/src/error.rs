//! Refusals as HTTP.

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Serialize;
use twe_flow::Problem;
use twe_workspace::Error;

#[derive(Serialize, JsonSchema)]
pub struct Refusal {
    #[serde(skip)]
    status: StatusCode,
    error: String,
    /// Of a flow: what is wrong, and where.
    problems: Vec<Problem>,
}

pub type Outcome<T> = Result<T, Refusal>;
pub type Reply<T> = Outcome<Json<T>>;

/// The answer to a change that has nothing to tell.
#[derive(Serialize, JsonSchema)]
pub struct Done {}

pub fn done<T>(_: T) -> Done {
    Done {}
}

impl Refusal {
    pub fn new(status: StatusCode, error: impl ToString) -> Self {
        Self { status, error: error.to_string(), problems: Vec::new() }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match &error {
            Error::NotFound(_) => StatusCode::NOT_FOUND,
            Error::Invalid(_) | Error::Flow(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Error::Conflict(_) | Error::Refused(_) => StatusCode::CONFLICT,
            Error::Forbidden(_) => StatusCode::FORBIDDEN,
            Error::Busy(_) => StatusCode::TOO_MANY_REQUESTS,
            Error::File(_) | Error::Database(_) | Error::Record(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let refusal = Self::new(status, &error);
        if let Error::Flow(problems) = error { Self { problems: problems.0, ..refusal } } else { refusal }
    }
}

impl From<tokio::task::JoinError> for Refusal {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        if self.status.is_server_error() {
            tracing::error!(error = self.error, "a request failed");
        }
        (self.status, Json(self)).into_response()
    }
}

impl aide::OperationOutput for Refusal {
    type Inner = Self;
}
