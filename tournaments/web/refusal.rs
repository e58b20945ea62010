//! Why a request failed: a status, and a sentence that the page shows as it is.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

#[derive(Debug)]
pub struct Refusal(pub StatusCode, pub String);

pub type Reply<T> = Result<T, Refusal>;

impl Refusal {
    pub fn missing(message: &str) -> Refusal {
        Refusal(StatusCode::NOT_FOUND, message.to_owned())
    }
}

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        Refusal(StatusCode::BAD_REQUEST, format!("{:#}", error.into()))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}
